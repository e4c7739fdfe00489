import { paintColorBar } from "../draw/axes";
import { bitmap } from "../draw/canvas-painter";
import { formatCount, formatNumber } from "../draw/format";
import { longestOf, roomForNames, shortener } from "../draw/names";
import { Oriented } from "../draw/oriented";
import type { Painter } from "../draw/painter";
import { type Context, follow, Plot, type Point } from "../draw/plot";
import { clamp, Scale } from "../draw/scale";
import type { Target } from "../draw/target";
import { ramp, type Theme } from "../draw/theme";
import { newLane } from "../model/host";
import { memo } from "../model/memo";
import type { Display } from "../model/picture";
import type { Scene } from "../model/scene";
import type { Span } from "../model/store";
import { Tree } from "../model/tree";
import { layOutBranches, layOutTree, paintBranches, paintSegment } from "./parts/branches";
import { addCutHandle, paintCutLine } from "./parts/cut-handle";
import { HeightAxis } from "./parts/height-axis";
import { LeafAxis } from "./parts/leaves";
import { section } from "./parts/section";
import { followViewport, type Spanned } from "./parts/tiles";
import { moveAlongLeaves, zoomButtons } from "./parts/zoom";

/** z-scores, one run of `slots.length` a variable, with the variables in their own tree's order. */
interface MatrixTile extends Spanned {
  slots: Int32Array;
  scores: Float32Array;
  /** In original units, where the scores are taken within each leaf. */
  values: Float32Array | null;
  variables: { name: string; mean: number; sd: number; levels: string[] }[];
  tree: Tree["payload"] | null;
  /** Where block clustering divides the variables. */
  breaks: Int32Array;
}

const Z_RANGE: Span = [-2.5, 2.5];
const SIDE_TREE = 70;
const TOP_TREE = 110;

function tileImage({ slots, scores, variables }: MatrixTile, theme: Theme): HTMLCanvasElement {
  const colors = ramp(theme.diverging);
  const shade = new Scale(...Z_RANGE, 0, 255);
  return bitmap(slots.length, variables.length, (pixels) => {
    scores.forEach((z, cell) => {
      pixels[cell] = Number.isNaN(z) ? 0xff999999 : colors[shade.clamped(z) | 0];
    });
  });
}

export function matrix(context: Context): HTMLElement {
  const { store } = context;
  const lane = newLane("matrix");
  let whole: MatrixTile | null = null;
  const plot: Plot = new Plot(context, "Data heatmap", [
    { topics: ["viewport"], paint: paintCells },
    { topics: ["line", "viewport", "selection", "hover"], paint: paintClusters },
  ]);
  const pixels = (): number => layout().leaves.length;
  const tiles = followViewport(context, plot, {
    name: "matrix",
    whole: () => whole,
    pixels,
    image: tileImage,
  });

  const layOut = memo(
    (tile: MatrixTile | null, { tree, isFlat }: Scene, viewport: Span, display: Display, ...size: Span) => {
      const [width, height] = size;
      const variables = tile?.variables ?? [];
      const longest = longestOf(variables.map(({ name }) => name));
      const gutter = clamp(longest + 10, 12, roomForNames(width / 5));
      const leaves = new LeafAxis(context, SIDE_TREE, width - gutter);
      const names = leaves.names(84);
      const heights = new HeightAxis(tree, display.heightScale, viewport, 10, isFlat ? 0 : TOP_TREE);
      const bottom = height - 32 - (names ? names.room + 6 : 0);
      const down = new Scale(0, variables.length, heights.base + 19, bottom);
      return { tree, leaves, names, heights, down, gutter, segments: layOutBranches(tree, leaves, heights) };
    },
  );
  const layout = () => layOut(whole, store.scene, store.viewport, store.display, plot.width, plot.height);
  const placeHandle = addCutHandle(context, plot, () => layout().heights);

  const scoreName = ({ values }: MatrixTile) =>
    `z-score${values ? ` within each ${store.scene.payload.noun}` : ""}`;

  function paintCells(painter: Painter): void {
    const { theme } = context;
    const { leaves, names, down, gutter } = layout();
    if (!whole) {
      painter.text("Waiting for Python…", plot.width / 2, (down.from + down.to) / 2, {
        color: theme.muted,
        align: "center",
      });
      return;
    }
    const rows = { start: 0, end: whole.variables.length };
    tiles.paint(painter, leaves, down, rows);
    for (const row of whole.breaks)
      painter.rect(leaves.from, down.pixel(row) - 1, leaves.length, 2, theme.background);
    if (whole.tree) {
      const { segments } = layOutTree(new Tree(whole.tree), [down.from, down.to], [4, SIDE_TREE - 3]);
      for (const segment of segments) paintSegment(new Oriented(painter, true), segment, 1, theme.line);
    }
    const style = { color: theme.text, size: Math.min(down.step, 10.5) };
    if (down.step >= 7) {
      const all = whole.variables.map(({ name }) => name);
      const short = shortener(all, gutter - 6, style);
      all.forEach((name, row) => {
        painter.text(short(name), leaves.to + 5, down.pixel(row + 0.5), { ...style, whole: name });
      });
    }
    if (names) leaves.paintNames(new Oriented(painter, false), names, down.to + 5);
    const { variableCount } = store.scene.payload;
    const chosen =
      rows.end < variableCount
        ? ` of the ${rows.end} most telling of ${formatCount(variableCount)} variables`
        : "";
    const below = { x: leaves.from, y: plot.height - 25, width: leaves.length, height: 0 };
    paintColorBar(painter, below, `${scoreName(whole)}${chosen}`, theme.diverging, Z_RANGE, theme);
  }

  function paintClusters(painter: Painter): void {
    const { theme } = context;
    const { leaves, heights, down } = layout();
    const { scene, clustering } = store;
    const on = new Oriented(painter, false);
    const line = heights.ofCut(store.k, store.height);
    if (!scene.isFlat) paintBranches(on, layout(), clustering, line, theme);
    leaves.paintClusterStrip(on, heights.base + 2, heights.base + 16);
    leaves.eachCluster((from, to) => {
      if (from > leaves.from && to - from > 4)
        on.rect(from - 1, from + 1, down.from, down.to, theme.background);
    });
    leaves.veilUnselected(on, heights.base + 1, plot.height - 30);
    for (const [from, to] of leaves.hovered()) on.rect(from, to, heights.base, down.to, theme.text, 0.22);
    if (store.isStraight) paintCutLine(on, 44, leaves.to, line, theme);
    placeHandle();
  }

  function cellAt({ x, y }: Point): Target | null {
    const { leaves, down } = layout();
    if (!whole || !leaves.contains(x) || !down.contains(y)) return null;
    const { tile, cells } = tiles.locate(leaves.cellAt(x));
    const row = down.cellAt(y);
    const cell = row * tile.slots.length + cells[0];
    const z = tile.scores[cell];
    const { name, mean, sd, levels } = tile.variables[row];
    const each = (tile.end - tile.start) / tile.slots.length;
    const slot = tile.slots[cells[0]];
    const number = tile.values?.[cell] ?? mean + z * sd;
    const value = (each === 1 && levels[Math.round(number) - 1]) || formatNumber(number, 4);
    return {
      slots: [slot],
      title:
        each > 1
          ? `Mean of about ${formatCount(Math.round(each))} near ${store.scene.name(slot)}`
          : store.scene.name(slot),
      lines: [
        [name, value],
        [scoreName(tile), formatNumber(z, 2)],
      ],
    };
  }

  plot.listen({
    hover: cellAt,
    click: "select",
    drag: moveAlongLeaves(plot, store, () => layout().leaves),
  });

  async function load(): Promise<void> {
    whole = null;
    if (!store.scene.variables.length) return;
    whole = (await store.request<MatrixTile>("matrix", { start: 0, end: store.scene.n }, lane)) ?? whole;
    plot.repaint();
  }
  follow(context, [], load);
  const element = section("matrix", "Data heatmap", zoomButtons(context), plot.element);
  element.style.height = `${clamp(280 + 12 * store.scene.payload.variableCount, 380, 680)}px`;
  return element;
}
