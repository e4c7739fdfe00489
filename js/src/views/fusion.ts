import { AXIS_BOTTOM, AXIS_LEFT, paintAxes } from "../draw/axes";
import { formatCount, formatNumber } from "../draw/format";
import type { Painter } from "../draw/painter";
import { type Context, Plot, type Point } from "../draw/plot";
import { clamp, Scale } from "../draw/scale";

import { section } from "./parts/section";

const SHOWN_CUTS = 20;

/** Each k is a bar from the last merge that it keeps to the first that it undoes: a long bar is a jump. */
export function fusion(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Fusion jumps", [{ topics: ["cut"], paint }]);

  function layout() {
    const { tree } = store.scene;
    const first = 2 + SHOWN_CUTS * Math.max(Math.floor((store.k - 2) / SHOWN_CUTS), 0);
    const last = Math.min(first + SHOWN_CUTS - 1, tree.tips);
    return {
      ks: Array.from({ length: last - first + 1 }, (_, i) => first + i),
      across: new Scale(first - 0.6, last + 0.6, AXIS_LEFT, plot.width - 8),
      up: new Scale(
        Math.min(tree.payload.floor, 0),
        1.05 * tree.gap(first)[1] || 1,
        plot.height - AXIS_BOTTOM,
        6,
      ),
    };
  }

  function paint(painter: Painter): void {
    const { theme } = context;
    const { tree, payload } = store.scene;
    const { ks, across, up } = layout();
    const ticks = ks.map((value) => ({ value, label: String(value) }));
    const x = { scale: across, title: "Number of clusters", ticks, grid: false };
    paintAxes(painter, x, { scale: up, title: payload.tree.heightLabel }, theme);
    const width = Math.min(across.step * 0.6, 28);
    for (const k of ks) {
      const [low, high] = tree.gap(k).map((height) => up.pixel(height));
      const centre = across.pixel(k);
      if (k === store.k)
        painter.rect(centre - across.step / 2, up.to, across.step, up.length, theme.accent, 0.1);
      if (k < ks[ks.length - 1]) painter.rect(centre, low, across.step, 0, theme.line);
      painter.rect(
        centre - width / 2,
        high,
        width,
        Math.max(low - high, 1.5),
        k === store.k ? theme.accent : theme.line,
      );
    }
  }

  function kAt({ x }: Point): number {
    const { ks, across } = layout();
    return clamp(Math.round(across.value(x)), ks[0], ks[ks.length - 1]);
  }

  plot.listen({
    hover(point) {
      const [low, high] = store.scene.tree.gap(kAt(point));
      return {
        title: `k = ${formatCount(kAt(point))}`,
        lines: [
          ["Last merge kept", formatNumber(low, 4)],
          ["Next merge", formatNumber(high, 4)],
          ["Jump", formatNumber(high - low, 4)],
        ],
      };
    },
    click: (point) => store.cut(kAt(point)),
  });
  plot.element.style.cursor = "pointer";
  return section("fusion", "Fusion jumps", ["Cut where the bar is long"], plot.element);
}
