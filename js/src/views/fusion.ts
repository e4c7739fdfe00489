import { AXIS_BOTTOM, AXIS_LEFT, CountAxis, paintAxes } from "../draw/axes";
import { formatCount, formatNumber } from "../draw/format";
import type { Painter } from "../draw/painter";
import { type Context, Plot, type Point } from "../draw/plot";
import { Scale } from "../draw/scale";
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
      ks: new CountAxis(first, last, [AXIS_LEFT, plot.width - 8], "Number of clusters", 0.6),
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
    const { ks, up } = layout();
    paintAxes(painter, ks, { scale: up, title: payload.tree.heightLabel }, theme);
    const width = Math.min(ks.scale.step * 0.6, 28);
    for (const { value: k } of ks.ticks) {
      const [low, high] = tree.gap(k).map((height) => up.pixel(height));
      const [centre, color] = [ks.scale.pixel(k), k === store.k ? theme.accent : theme.line];
      if (k === store.k) ks.shade(painter, k, [up.to, up.from], theme, 0.1);
      if (k < ks.last) painter.rect(centre, low, ks.scale.step, 0, theme.line);
      painter.rect(centre - width / 2, high, width, Math.max(low - high, 1.5), color);
    }
  }

  const kAt = ({ x }: Point) => layout().ks.nearest(x);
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
