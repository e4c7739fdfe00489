/** Silhouette and WSS along the height axis, so that good cuts show before anyone drags. */

import { formatCount, formatFixed, formatNumber } from "../../draw/format";
import { alongTree, Oriented } from "../../draw/oriented";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { Scale } from "../../draw/scale";
import { dragCut, paintCutLine } from "../parts/cut-handle";
import type { HeightAxis } from "../parts/height-axis";

const GAP = 8;

export function rail(context: Context, axis: () => HeightAxis): Plot {
  const { store } = context;
  const plot: Plot = new Plot(context, "Silhouette and WSS by height", [
    { topics: ["line", "scores", "viewport"], paint },
  ]);
  plot.element.classList.add("cw-rail");
  plot.wishes = { height: () => 0 };
  plot.element.dataset.view = "rail";

  function paint(painter: Painter): void {
    const { theme } = context;
    const on = new Oriented(painter, store.isHorizontal);
    const [breadth] = on.xy(plot.width, plot.height);
    const heights = axis();
    const { table } = store.scores;
    const column = (breadth - 3 * GAP) / 2;
    const series = [
      { title: "Silhouette", values: table.silhouette, from: GAP, suggested: table.suggested },
      { title: "WSS", values: table.wss, from: 2 * GAP + column, suggested: [] },
    ];
    const line = heights.ofCut(store.k, store.height);
    for (const { title, values, from, suggested } of series) {
      const largest = values.reduce((most, value) => Math.max(most, value || 0), 0);
      const scale = new Scale(0, largest || 1, from, from + column);
      const paintBar = (k: number, color: string, alpha: number) => {
        const [v0, v1] = heights.band(k);
        if (v1 <= heights.root || !(values[k - 1] > 0)) return;
        on.rect(from, scale.clamped(values[k - 1]), v0, v1 - (v1 - v0 > 4 ? 1 : 0), color, alpha);
      };
      // Cuts that share a pixel are drawn once.
      for (let k = 1, reached = -1; k <= values.length; k++) {
        const end = Math.round(heights.band(k)[1] * painter.ratio);
        if (end > reached) paintBar(k, theme.dark ? "#3d434d" : "#d5d9e0", 1);
        reached = end;
      }
      if (store.isStraight) paintBar(store.k, theme.dark ? "#626b79" : "#aab2be", 1);
      on.rect(from, from, heights.root, heights.base, theme.line);
      if (store.isStraight) paintCutLine(on, from - GAP, from + column, line, theme);
      const marked: number[] = [];
      suggested.forEach((k, rank) => {
        const [v0, v1] = heights.band(k);
        // A roomy band is named near its top, clear of the line that rests in its middle.
        const roomy = !on.horizontal && v1 - v0 >= 28;
        const v = roomy ? v0 + 8 : (v0 + v1) / 2;
        if (v1 <= heights.root || marked.some((other) => Math.abs(other - v) < (on.horizontal ? 36 : 12)))
          return;
        marked.push(v);
        const align = on.horizontal ? "center" : "left";
        const style = {
          color: theme.text,
          size: 10,
          bold: !rank,
          align,
          halo: roomy ? undefined : theme.background,
        } as const;
        on.text(`${rank ? "" : "★ "}k=${k}`, from + (on.horizontal ? 12 : 3), v, style);
      });
      const caption = { color: theme.muted, size: 10, align: on.horizontal ? "left" : "center" } as const;
      on.text(title, from + column / 2, heights.base + (on.horizontal ? 6 : 11), caption);
    }
    if (store.votedK) paintVote(on, store.votedK, series[1].from, column);
  }

  /** The winner of the indices' vote: a bracket along its band, beside the WSS bars. */
  function paintVote(on: Oriented, k: number, from: number, column: number): void {
    const { theme } = context;
    const [v0, v1] = axis().band(k);
    if (v1 <= axis().root) return;
    const [edge, roomy] = [from + column, !on.horizontal && v1 - v0 >= 28];
    on.rect(edge + 2, edge + 5, Math.min(v0, v1 - 3), v1, theme.accent);
    const align = on.horizontal ? "center" : "right";
    const style = { color: theme.accent, size: 10, bold: true, align, halo: theme.background } as const;
    on.text(`vote: ${k}`, edge - (on.horizontal ? 5 : 1), roomy ? v0 + 8 : (v0 + v1) / 2, style);
  }

  const along = (point: Point) => alongTree(point, store.isHorizontal)[1];
  plot.listen({
    hover(point) {
      const { k } = axis().cutAt(along(point));
      const score = store.scores.at(k);
      const best = store.scores.table.suggested[0] === k ? ", the suggested cut" : "";
      return {
        title: `k = ${formatCount(k)}${best}${store.votedK === k ? ", the vote's winner" : ""}`,
        lines: [
          ["Silhouette", score ? formatFixed(score.silhouette, 3) : "…"],
          ["WSS", score ? formatNumber(score.wss) : "…"],
        ],
      };
    },
    click: (point) => store.cut(axis().cutAt(along(point)).k),
    drag: () => dragCut(store, axis, along),
  });
  return plot;
}
