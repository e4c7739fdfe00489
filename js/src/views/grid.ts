/** The first screen's views. */

import { h } from "../draw/dom";
import { type Context, follow } from "../draw/plot";
import { shown } from "../figures/on-show";
import { biplot } from "./biplot/biplot";
import { dendrogram } from "./dendrogram/dendrogram";
import { defaultRowSpan, heatmap, type RowSpan } from "./heatmap";
import { lines } from "./parallel/lines";
import { silhouette } from "./silhouette";

export function grid(context: Context): HTMLElement {
  const { store, forPrint } = context;
  const tree = dendrogram(context, false);
  // Beside a horizontal tree, the heatmap's rows and the silhouettes line up with its leaves.
  const rowSpan: RowSpan = (plot) => {
    if (forPrint) return defaultRowSpan(plot);
    const { top } = plot.element.getBoundingClientRect();
    const [from, to] = tree.leafBounds().map((y) => y - top);
    return store.isHorizontal && from >= 0 ? [from, to] : defaultRowSpan(plot);
  };
  const distances = h(
    "div",
    { class: "cw-distances", "data-columns": "4 1" },
    shown(heatmap, context, heatmap(context, rowSpan, false)),
    shown(silhouette, context, silhouette(context, rowSpan)),
  );
  const element = h(
    "div",
    { class: "cw-grid", "data-columns": "3 2" },
    shown((own) => dendrogram(own).element, context, tree.element),
    ...(forPrint ? [biplot(context), distances] : [distances, shown(biplot, context)]),
    shown(lines, context, lines(context, true)),
  );
  follow(context, ["display"], () => element.classList.toggle("cw-sideways", store.isHorizontal));
  return element;
}
