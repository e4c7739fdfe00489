import { bisectLeft } from "d3-array";
import { paintTickRow } from "../draw/axes";
import { h } from "../draw/dom";
import { formatCount, formatFixed, roundTicks } from "../draw/format";
import type { Painter } from "../draw/painter";
import { type Context, Plot, type Point } from "../draw/plot";
import { clamp, Scale } from "../draw/scale";
import type { Target, TipLine } from "../draw/target";
import { fitted } from "../draw/text";
import { memo } from "../model/memo";
import { defaultRowSpan } from "./heatmap";
import { LeafAxis } from "./parts/leaves";

/** One cluster's bars, widest first. `rows` index the score's slots and widths. */
interface Band {
  from: number;
  to: number;
  rows: Int32Array;
}

/** Each cluster keeps its band of the leaf axis, beside its block of the heatmap. */
export function silhouette(context: Context, rowSpan = defaultRowSpan): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Silhouette of each row", [
    { topics: ["cut", "scores", "viewport", "selection"], paint },
    { topics: ["cut", "scores", "viewport", "hover"], paint: paintHover },
  ]);

  if (rowSpan !== defaultRowSpan) plot.wishes = { height: () => 0 };

  const layOut = memo((..._inputs: unknown[]) => {
    const score = store.scores.of(store.clustering);
    if (!score?.widths || score.silhouette === null) return null;
    const { slots, widths } = score;
    const down = new LeafAxis(context, ...rowSpan(plot));
    const bands: Band[] = [];
    down.eachCluster((from, to) => {
      const [first, last] = [from, to].map((pixel) =>
        bisectLeft(slots, store.scene.slotsBefore(Math.round(down.value(pixel)))),
      );
      const rows = Int32Array.from({ length: last - first }, (_, i) => first + i).filter(
        (row) => !Number.isNaN(widths[row]),
      );
      if (rows.length) bands.push({ from, to, rows: rows.sort((a, b) => widths[b] - widths[a]) });
    });
    const lowest = widths.reduce((least, width) => Math.min(least, width || 0), -0.1);
    const across = new Scale(Math.floor(lowest * 10) / 10, 1, 8, plot.width - 11);
    return { across, down, bands, slots, widths, mean: score.silhouette };
  });
  const layout = () => {
    const { scores, clustering, viewport } = store;
    return layOut(
      scores,
      scores.of(clustering)?.scored,
      Boolean(scores.of(clustering)?.widths),
      clustering,
      viewport,
      plot.width,
      ...rowSpan(plot),
    );
  };

  function paint(painter: Painter): void {
    const { theme } = context;
    const found = layout();
    const caption = (text: string, y: number, color = theme.text) =>
      painter.text(fitted(text, plot.width), plot.width / 2, y, { color, align: "center" });
    if (!found) {
      caption("Silhouette", plot.height / 2 - 8, theme.muted);
      const pending = !store.scores.of(store.clustering)?.widths;
      caption(
        pending
          ? store.host.hasPython
            ? "pending…"
            : "needs Python"
          : `undefined at k = ${formatCount(store.k)}`,
        plot.height / 2 + 8,
        theme.muted,
      );
      return;
    }
    const { across, down, bands, slots, widths, mean } = found;
    const ticks = roundTicks(across.min, 1, Math.max(across.length / 50, 2));
    for (const { value } of ticks) painter.rect(across.pixel(value), down.from, 0, down.length, theme.grid);
    const zero = across.pixel(0);
    for (const { from, to, rows } of bands) {
      const bars = clamp(Math.floor((to - from) * painter.ratio), 1, rows.length);
      const thickness = (to - from) / bars;
      for (let bar = 0; bar < bars; bar++) {
        const row = rows[Math.round((bar * (rows.length - 1)) / Math.max(bars - 1, 1))];
        const alpha = store.selection && !store.selection.has(slots[row]) ? 0.2 : 1;
        const height = thickness - (thickness >= 4 ? 1 : 0);
        painter.rect(
          zero,
          from + bar * thickness,
          widths[row] * across.step,
          height,
          store.clustering.color(store.clustering.groups[slots[row]]),
          alpha,
        );
      }
    }
    const x = Math.round(across.pixel(mean)) + 0.5;
    painter.path([x, down.from, x, down.to], { stroke: theme.text, dash: [3, 3] });
    paintTickRow(painter, across, ticks, down.to + 11, theme);
    caption(slots.length < store.scene.n ? "Silhouette (sample)" : "Silhouette", down.to + 26);
  }

  function paintHover(painter: Painter): void {
    const found = store.hover && layout();
    if (!found) return;
    const { across, bands, slots, widths } = found;
    const hovered = new Set(store.hover?.slots);
    for (const { from, to, rows } of bands) {
      const thickness = (to - from) / rows.length;
      rows.forEach((row, place) => {
        if (!hovered.has(slots[row])) return;
        const height = Math.max(thickness - 1, 1.5);
        painter.rect(
          across.pixel(0),
          from + place * thickness,
          widths[row] * across.step,
          height,
          context.theme.text,
          0.8,
        );
      });
    }
  }

  function hover({ y }: Point): Target | null {
    const { scene, clustering } = store;
    const found = layout();
    const band = found?.bands.find(({ from, to }) => y >= from && y < to);
    if (!found || !band) return null;
    const row = band.rows[Math.floor(((y - band.from) / (band.to - band.from)) * band.rows.length)];
    const slot = found.slots[row];
    const lines: TipLine[] = [
      ["Cluster", clustering.name(clustering.groups[slot])],
      ["Silhouette", formatFixed(found.widths[row], 3)],
    ];
    return { slots: [slot], title: scene.name(slot), lines };
  }

  plot.listen({ hover, click: "select" });
  return h("section", { class: "cw-view", "data-view": "silhouette" }, plot.element);
}
