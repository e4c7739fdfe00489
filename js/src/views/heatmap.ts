import { paintColorBar } from "../draw/axes";
import { Bitmap } from "../draw/bitmap";
import { h } from "../draw/dom";
import { formatNumber } from "../draw/format";
import { Oriented } from "../draw/oriented";
import type { Painter } from "../draw/painter";
import { type Context, Plot, type Point } from "../draw/plot";
import { clamp } from "../draw/scale";
import type { Target, TipLine } from "../draw/target";
import { ramp, type Theme } from "../draw/theme";
import { NOISE } from "../model/clustering";
import { memo } from "../model/memo";
import type { Tile } from "../model/payload";
import type { Span } from "../model/store";
import { LEAVES_RIGHT, LeafAxis, leavesLeft, lengthToName } from "./parts/leaves";
import { followViewport } from "./parts/tiles";
import { moveAlongLeaves } from "./parts/zoom";

/** The pixels between which a plot of this height lays out its leaves, top to bottom. */
export type RowSpan = (plot: Plot) => Span;

export const defaultRowSpan: RowSpan = (plot) => [3, plot.height - 36];

const NAMES_GUTTER = 124;

function distanceAt({ slots, values, unit }: Tile, a: number, b: number): number {
  const [row, column] = a < b ? [a, b] : [b, a];
  return a === b ? 0 : unit * values[row * slots.length - (row * (row + 3)) / 2 + column - 1];
}

/** The distances that the colours run between, so that neither outliers nor a narrow spread flatten them. */
function colorRange({ values, unit }: Tile): Span {
  const every = Math.ceil(values.length / 20_011);
  const sorted = Float32Array.from({ length: values.length / every }, (_, i) => values[i * every]).sort();
  const [low, high] = [0.005, 0.995].map((share) => unit * sorted[Math.round(share * (sorted.length - 1))]);
  return [high > low ? Math.max(low - (high - low) / 4, 0) : 0, high || unit];
}

function tileImage(tile: Tile, [low, high]: Span, theme: Theme): Bitmap {
  const side = tile.slots.length;
  const colors = ramp(theme.distances);
  return new Bitmap(side, side).write((pixels) => {
    for (let row = 0, cell = 0; row < side; row++) {
      pixels[row * side + row] = colors[0];
      for (let column = row + 1; column < side; column++) {
        const shade = clamp((255 * (tile.values[cell++] * tile.unit - low)) / (high - low), 0, 255);
        pixels[row * side + column] = pixels[column * side + row] = colors[shade | 0];
      }
    }
  });
}

/** Alone, it keeps a gutter for names where the dendrogram has its rail, so that the two line up. */
export function heatmap(context: Context, rowSpan = defaultRowSpan, alone = true): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Distance heatmap", [
    { topics: ["viewport"], paint: paintCells },
    { topics: ["cut", "viewport", "selection", "hover"], paint: paintClusters },
  ]);
  const rangeOf = memo(colorRange);
  const gutter = () => {
    if (!context.forPrint) return NAMES_GUTTER;
    return new LeafAxis(context, ...rowSpan(plot)).names(NAMES_GUTTER)?.room ?? 0;
  };
  plot.wishes = alone
    ? { width: () => lengthToName(store) + 150, height: (width) => 0.84 * width }
    : { height: () => 300 };
  const axes = (): [LeafAxis, LeafAxis] => [
    new LeafAxis(context, leavesLeft(store), plot.width - LEAVES_RIGHT - (alone ? gutter() : 0)),
    new LeafAxis(context, ...rowSpan(plot)),
  ];
  const tiles = followViewport<Tile>(context, plot, {
    name: "tile",
    whole: () => store.scene.payload.tile,
    pixels: () => axes()[0].length,
    image: (tile, theme) => tileImage(tile, rangeOf(store.scene.payload.tile), theme),
  });

  function paintCells(painter: Painter): void {
    const { theme } = context;
    const [across, down] = axes();
    const { tile, distanceLabel } = store.scene.payload;
    tiles.paint(painter, across, down);
    const below = { x: across.from, y: down.to + 9, width: across.length, height: 0 };
    paintColorBar(painter, below, distanceLabel, theme.distances, rangeOf(tile), theme);
    const names = alone && down.names(NAMES_GUTTER);
    if (names) down.paintNames(new Oriented(painter, true), names, across.to + 5);
  }

  function paintClusters(painter: Painter): void {
    const { theme } = context;
    const [across, down] = axes();
    const [columns, rows] = [new Oriented(painter, false), new Oriented(painter, true)];
    down.paintClusterStrip(rows, across.from - 18, across.from - 3);
    across.veilUnselected(columns, down.from, down.to, 0.55);
    down.veilUnselected(rows, across.from - 18, across.to, 0.55);
    across.eachCluster((x0, x1, group) => {
      if (group === NOISE) return;
      const [y0, y1] = [x0, x1].map((x) => down.pixel(across.value(x)));
      const outline = (inset: number, width: number, color: string) => {
        for (const x of [x0 + inset, x1 - inset - width])
          painter.rect(x, y0 + inset, width, y1 - y0 - 2 * inset, color);
        for (const y of [y0 + inset, y1 - inset - width])
          painter.rect(x0 + inset, y, x1 - x0 - 2 * inset, width, color);
      };
      if (x1 - x0 > 12) outline(2, 1, theme.background);
      outline(0, Math.min(2, (y1 - y0) / 2), store.clustering.color(group));
    });
    const [hoveredColumns, hoveredRows] = [across.hovered(), down.hovered()];
    for (const [from, to] of hoveredColumns.slice(-1))
      columns.rect(from, to, down.from, down.to, theme.accent, 0.3);
    for (const [from, to] of hoveredRows.slice(0, 1))
      rows.rect(from, to, across.from, across.to, theme.accent, 0.3);
  }

  /** The pair of rows whose distance is drawn at a point. */
  function pairAt({ x, y }: Point): Target | null {
    const { scene, clustering } = store;
    const [across, down] = axes();
    if (!across.contains(x) || !down.contains(y)) return null;
    const { tile, cells } = tiles.locate(down.cellAt(y), across.cellAt(x));
    const slots = cells.map((cell) => tile.slots[cell]);
    const lines: TipLine[] = [
      ["Distance", formatNumber(distanceAt(tile, cells[0], cells[1]), 4)],
      ["Clusters", slots.map((slot) => clustering.name(clustering.groups[slot])).join(" and ")],
    ];
    return { slots, title: slots.map((slot) => scene.name(slot)).join(" – "), lines };
  }

  plot.listen({
    hover: pairAt,
    click: "select",
    drag: moveAlongLeaves(plot, store, () => axes()[0]),
  });
  return h("section", { class: "cw-view", "data-view": "heatmap" }, plot.element);
}
