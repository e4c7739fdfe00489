import { h } from "../draw/dom";
import { type Context, follow } from "../draw/plot";
import { biplot } from "./biplot/biplot";
import { controls } from "./controls/controls";
import { dendrogram } from "./dendrogram/dendrogram";
import { drawer } from "./drawer";
import { defaultRowSpan, heatmap, type RowSpan } from "./heatmap";
import { parallel } from "./parallel/parallel";
import { silhouette } from "./silhouette";

export function explorer(context: Context): HTMLElement {
  const { store } = context;
  const tree = dendrogram(context);
  // Beside a horizontal tree, the heatmap's rows and the silhouettes line up with its leaves.
  const rowSpan: RowSpan = (plot) => {
    const { top } = plot.element.getBoundingClientRect();
    const [from, to] = tree.leafBounds().map((y) => y - top);
    return store.isHorizontal && from >= 0 ? [from, to] : defaultRowSpan(plot);
  };
  const distances = h(
    "div",
    { class: "cw-distances" },
    heatmap(context, rowSpan, false),
    silhouette(context, rowSpan),
  );
  const grid = h("div", { class: "cw-grid" }, tree.element, distances, biplot(context), parallel(context));
  follow(context, ["display"], () => grid.classList.toggle("cw-sideways", store.isHorizontal));
  return h("div", { "data-view": "explorer" }, controls(context), grid, drawer(context));
}
