/** The clustermap: the table's values, with a tree, strips and gaps along both its rows and its variables. */

import { extent } from "d3-array";
import { paintColorBar } from "../../draw/axes";
import { checkbox, dropdown, field, refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatCount, formatNumber } from "../../draw/format";
import { alongTree, Oriented } from "../../draw/oriented";
import type { Painter, TextStyle } from "../../draw/painter";
import { type Context, follow, Plot, type Point } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import type { Target, TipLine } from "../../draw/target";
import { fitted } from "../../draw/text";
import { memo } from "../../model/memo";
import { followAnswer } from "../parts/answer";
import { paintBranches, paintSegment } from "../parts/branches";
import { menuChoice, numberChoice } from "../parts/choice";
import { addCutHandle, paintCutLine } from "../parts/cut-handle";
import { ANNOTATION_STRIP, CLUSTER_STRIP, lengthToName, stripAnnotations } from "../parts/leaves";
import { legend } from "../parts/rows";
import { section } from "../parts/section";
import { stripChoices } from "../parts/strips";
import { followViewport, SIDE_ON_PAPER } from "../parts/tiles";
import { moveAlongLeaves, zoomButtons } from "../parts/zoom";
import { COLOR_BAR, layOutMatrix, type MatrixLayout, STRIP_NAME } from "./layout";
import { type MatrixTile, stopsOf, tileImage } from "./tile";

const SCORES = [
  { value: null, label: "As clustered" },
  { value: "variable", label: "z-scores of each variable" },
  { value: "row", label: "z-scores of each row" },
  { value: "none", label: "The values themselves" },
];
/** With more variables than this, and more rows still, the rows run down the page as they do in the table. */
const FEW_VARIABLES = 24;
const MOST_NAMED_VARIABLES = 200;
const AROUND_CELLS = 230;

/** Names stand after the cells: upright at a row's end, or turned under a column. */
function paintName(on: Oriented, text: string, u: number, v: number, style: TextStyle): void {
  on.text(text, u, v, on.horizontal ? style : { ...style, rotate: -90, align: "right" });
}

export function matrix(context: Context): HTMLElement {
  const { store, chosen } = context;
  const plot: Plot = new Plot(context, "Data heatmap", [
    { topics: ["cut", "viewport"], paint: ifReady(paintCells) },
    { topics: ["line", "viewport", "selection", "hover"], paint: ifReady(paintClusters) },
  ]);
  const refresh = () => answer.refresh();
  const scores = menuChoice(context, "Colours show", { options: SCORES, changed: refresh });
  const variableK = numberChoice(context, "Clusters of variables", {
    range: () => [1, 40],
    usual: () => 1,
    changed: refresh,
  });
  const choices = () => ({
    z_scores: scores.value(),
    variable_k: variableK.typed(),
    variables: chosen.variables ?? null,
    variable_strips: chosen.variable_strips ?? null,
  });
  const args = () => ({
    start: 0,
    end: store.scene.n,
    ...choices(),
    ...(context.forPrint && { side: SIDE_ON_PAPER }),
  });
  const answer = followAnswer<MatrixTile>(context, { name: "matrix", follows: "scene", args }, () => {
    tiles.fetch();
    update();
  });
  const tiles = followViewport(context, plot, {
    name: "matrix",
    whole: () => answer.value,
    pixels: () => Math.max(plot.width, plot.height),
    image: tileImage,
    args: choices,
  });

  const count = () => answer.value?.variables.length ?? store.scene.payload.variableCount;
  const horizontal = () =>
    Boolean(chosen["rows down"] ?? (count() > FEW_VARIABLES && store.scene.n > count()));
  const extentOf = memo(({ scores }: MatrixTile) => extent(scores));
  const layOut = memo(
    (tile: MatrixTile, sideways: boolean, width: number, height: number, ..._inputs: unknown[]) =>
      layOutMatrix(context, tile, sideways, [width, height]),
  );
  const layout = () => {
    const { clustering, viewport, display } = store;
    const strips = stripAnnotations(store).length;
    return layOut(
      answer.value as MatrixTile,
      horizontal(),
      plot.width,
      plot.height,
      clustering,
      viewport,
      display,
      strips,
    );
  };
  const placeHandle = addCutHandle(context, plot, () => layout().heights, { horizontal });

  /** Across and down, so that all is named if that can be. */
  function wished(): number[] {
    const ofVariables = count() <= MOST_NAMED_VARIABLES ? count() * (count() > 40 ? 7.5 : 16) : 640;
    const sides = [lengthToName(store) || 640, Math.max(ofVariables, 120)].map(
      (length) => length + AROUND_CELLS,
    );
    return horizontal() ? sides.reverse() : sides;
  }
  plot.wishes = { width: () => wished()[0], height: () => wished()[1] + COLOR_BAR, least: () => 260 };

  function ifReady(paint: (painter: Painter, tile: MatrixTile, found: MatrixLayout) => void) {
    return (painter: Painter) => answer.value && paint(painter, answer.value, layout());
  }

  /** The variables' tree, strips and names. `along` runs along the variables. */
  function paintVariables(along: Oriented, tile: MatrixTile, found: MatrixLayout): void {
    const { theme } = context;
    const { leaves, variables, variableSegments, variableNames, foot } = found;
    for (const segment of variableSegments)
      paintSegment(along, segment, variables.step < 3 ? 0.5 : 1, theme.muted);
    tile.strips.forEach(({ name, groups, colors }, place) => {
      const v = leaves.from - (tile.strips.length - place) * ANNOTATION_STRIP;
      // Runs, since seams show between neighbouring shapes.
      for (const { min, max } of variables.pieces())
        for (let start = min, end = min + 1; start < max; start = end++) {
          while (end < max && groups[end] === groups[start]) end++;
          const from = variables.pixel(start);
          along.rect(
            from,
            from + (end - start) * variables.step,
            v - 1,
            v + ANNOTATION_STRIP - 3,
            colors[groups[start]],
          );
        }
      const style = { color: theme.text, ...STRIP_NAME, whole: name };
      paintName(
        new Oriented(along.painter, !along.horizontal),
        fitted(name, foot, style),
        v + 4,
        variables.to + 5,
        style,
      );
    });
    if (!variableNames) return;
    tile.variables.forEach(({ name }, at) => {
      const style = { color: theme.text, size: variableNames.size, whole: name };
      paintName(along, variableNames.short(name), variables.pixel(at + 0.5), leaves.to + 5, style);
    });
  }

  function paintCells(painter: Painter, tile: MatrixTile, found: MatrixLayout): void {
    const { theme } = context;
    const { leaves, leafNames, variables } = found;
    const all = { start: 0, end: tile.variables.length };
    if (horizontal()) tiles.paint(painter, variables, leaves, { x: all });
    else tiles.paint(painter, leaves, variables, { y: all });
    paintVariables(new Oriented(painter, !horizontal()), tile, found);
    if (leafNames) leaves.paintNames(new Oriented(painter, horizontal()), leafNames, variables.to + 5);
    const some =
      all.end < tile.of
        ? `; the ${formatCount(all.end)} most telling of ${formatCount(tile.of)} variables`
        : "";
    const right = (horizontal() ? variables : leaves).to + 6;
    const below = { x: 4, y: plot.height - 25, width: right - 4, height: 0 };
    paintColorBar(painter, below, tile.label + some, stopsOf(tile, theme), tile.range, theme, extentOf(tile));
  }

  function paintClusters(painter: Painter, _: MatrixTile, found: MatrixLayout): void {
    const { theme } = context;
    const { leaves, heights, variables, annotations, gutter, foot } = found;
    const on = new Oriented(painter, horizontal());
    const line = heights.ofCut(store.k, store.height);
    paintBranches(on, found, store.clustering, line, theme);
    const stripsAt = heights.base + 2 + CLUSTER_STRIP;
    leaves.paintClusterStrip(on, heights.base + 2, stripsAt);
    leaves.paintAnnotations(on, annotations, stripsAt).forEach((middle, place) => {
      const style = { color: theme.text, ...STRIP_NAME, whole: annotations[place].name };
      paintName(
        new Oriented(painter, !on.horizontal),
        fitted(style.whole, gutter, style),
        middle,
        leaves.to + 5,
        style,
      );
    });
    for (const at of leaves.gapsAt.map((edge) => leaves.pixel(edge)))
      on.rect(at - leaves.gap, at, heights.base + 1, variables.to, theme.background);
    leaves.veilUnselected(on, heights.base + 1, variables.to + foot + 6);
    for (const [from, to] of leaves.hovered())
      on.rect(from, to, heights.base, variables.to, theme.text, 0.22);
    if (store.isStraight && !store.scene.isFlat && !context.forPrint)
      paintCutLine(on, 24, leaves.to, line, theme);
    placeHandle();
  }

  function cellAt(point: Point): Target | null {
    const [u, v] = alongTree(point, horizontal());
    if (!answer.value || !layout().leaves.contains(u) || !layout().variables.contains(v)) return null;
    const { tile, cells } = tiles.locate(layout().leaves.cellAt(u));
    const row = layout().variables.cellAt(v);
    const cell = row * tile.slots.length + cells[0];
    const { name, mean, sd, levels } = tile.variables[row];
    const each = (tile.end - tile.start) / tile.slots.length;
    const slot = tile.slots[cells[0]];
    const number = tile.values?.[cell] ?? mean + tile.scores[cell] * sd;
    const value = (each === 1 && levels[Math.round(number) - 1]) || formatNumber(number, 4);
    const strips = tile.strips.map(({ name, names, groups }): TipLine => [name, names[groups[row]]]);
    const near = each > 1 ? `Mean of about ${formatCount(Math.round(each))} near ` : "";
    return {
      slots: [slot],
      title: near + store.scene.name(slot),
      lines: [[name, value], [tile.label, formatNumber(tile.scores[cell], 2)], ...strips],
    };
  }

  const drag = moveAlongLeaves(plot, store, () => layout().leaves, horizontal);
  plot.listen({
    hover: cellAt,
    click: "select",
    drag: (...start) => answer.value && (drag?.(...start) ?? null),
  });

  const turn = (down: boolean) => {
    chosen["rows down"] = down;
    update();
  };
  const style = () => [
    store.host.hasPython && field("Colours show", scores.element),
    store.host.hasPython && field("Clusters of variables", variableK.element),
    checkbox("Rows run down", horizontal(), turn),
    ...stripChoices(store),
  ];
  const legends = h("div", { class: "cw-legends cw-legend-column" });
  const body = h("div", { class: "cw-beside", "data-columns": "1 0" }, plot.element, legends);
  const tools = [...zoomButtons(context), dropdown("Style", style, context.signal)];
  const element = section("matrix", "Data heatmap", tools, body, answer.notice);

  function update(): void {
    refill(legends, ...[...(answer.value?.strips ?? []), ...stripAnnotations(store)].map(legend));
    plot.element.classList.toggle("cw-pending", !answer.value);
    const lines = horizontal() ? store.scene.n : count();
    element.style.height = `${clamp(280 + 12 * lines, 380, 620)}px`;
    plot.repaint();
  }
  follow(context, ["display"], update);
  return element;
}
