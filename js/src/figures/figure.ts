/** A view, or the grid of them, as a picture for print. */

import { h } from "../draw/dom";
import { formatCount, formatNumber } from "../draw/format";
import { withSpareRoom } from "../draw/names";
import { Plot } from "../draw/plot";
import { setColors } from "../draw/root";
import { SvgPainter } from "../draw/svg-painter";
import { textWidth } from "../draw/text";
import type { Theme } from "../draw/theme";
import type { Store } from "../model/store";
import { Key } from "./key";
import type { Mounted } from "./mounted";
import { trace } from "./trace";

const MARGIN = 10;
const SLACK = 16;
const MOST_SPARE = 600;
/** A figure is at least this large, however little room it has on screen. */
const GRID_WIDTH = 1040;
const VIEW = { width: 680, height: 440 };
/** The views that share the first screen; the others choose their own height. */
const CRAMPED = ["dendrogram", "heatmap", "silhouette", "biplot", "parallel"]
  .map((name) => `[data-view="${name}"]`)
  .join();

export function titleOf(view: HTMLElement): string {
  if (view.matches(".cw-grid")) return "Whole figure";
  return view.querySelector("h3")?.textContent ?? view.querySelector("canvas")?.ariaLabel ?? "Figure";
}

function caption(store: Store): string {
  const { scene, clustering, selection } = store;
  const { description, size } = scene.payload.header;
  const score = store.scores.of(clustering);
  const mean = score?.silhouette?.toFixed(2);
  const facts = [
    `${description}; ${size}`,
    !scene.isFlat && (store.isStraight ? `cut at height ${formatNumber(store.height)}` : "cut by branch"),
    score && mean && `mean silhouette ${score.scored < scene.n ? "≈ " : ""}${mean}`,
    scene.isSample && `a sample of ${formatCount(scene.slots)} drawn`,
    store.isZoomed && "zoomed in",
    selection && `${formatCount(selection.rows ?? selection.slots.length)} selected`,
  ];
  return `${facts.filter(Boolean).join("; ")}.`;
}

/**
 * Lays the view out for print while `draw` runs. It all happens between two frames, so the screen never
 * shows it, and the view's own choices, such as its axes, are kept.
 */
function posed<Result>(
  { root, context, wear }: Mounted,
  view: HTMLElement,
  theme: Theme,
  [wider, taller]: number[],
  draw: () => Result,
) {
  const { store, theme: onScreen } = context;
  const { hover } = store;
  const [rootStyle, viewStyle] = [root.style.cssText, view.style.cssText];
  const scrolled = [...root.querySelectorAll("div")]
    .map((element) => ({ element, top: element.scrollTop, left: element.scrollLeft }))
    .filter(({ top, left }) => top || left);
  const measure = () => {
    for (const element of root.querySelectorAll<HTMLElement>(".cw-plot")) Plot.of(element)?.measure();
  };
  const { offsetWidth, offsetHeight } = view;
  const names = [...view.querySelectorAll<HTMLElement>(".cw-name")].map((element) => ({
    element,
    short: element.textContent,
  }));
  const heading = h("div", { class: "cw-tools" }, h("h3", {}, titleOf(view)));
  try {
    store.hover = null;
    root.classList.add("cw-posing");
    root.classList.toggle("cw-by-branch", !store.isStraight);
    root.style.minWidth = `${GRID_WIDTH + 2 * wider}px`;
    if (taller) root.style.setProperty("--cw-spare", `${taller}px`);
    for (const { element } of names) element.textContent = element.title;
    setColors(root, theme);
    wear(theme);
    if (!view.matches(".cw-grid")) {
      if (!view.querySelector("h3")) view.prepend(heading);
      const least = view.matches(CRAMPED) ? VIEW.height : 0;
      const fills = view.querySelector(".cw-plot, .cw-schedule");
      const height = fills ? `${Math.max(offsetHeight, least) + taller}px` : "auto";
      view.classList.add("cw-alone");
      Object.assign(view.style, {
        flex: "none",
        width: `${Math.max(offsetWidth, VIEW.width) + 2 * wider}px`,
        height,
      });
    }
    measure();
    return withSpareRoom(Math.max(wider, taller), draw);
  } finally {
    store.hover = hover;
    heading.remove();
    for (const { element, short } of names) element.textContent = short;
    view.classList.remove("cw-alone");
    root.classList.remove("cw-posing", "cw-by-branch");
    [root.style.cssText, view.style.cssText] = [rootStyle, viewStyle];
    wear(onScreen);
    measure();
    for (const { element, top, left } of scrolled) element.scrollTo(left, top);
  }
}

export function figureOf(mounted: Mounted, view: HTMLElement, theme: Theme, captioned = true): SVGSVGElement {
  const { store } = mounted.context;
  // A trial finds how much room the names lack, and the figure grows by that.
  const trial = new SvgPainter();
  posed(mounted, view, theme, [0, 0], () => trace(trial, view, MARGIN));
  for (const { title, textContent } of view.querySelectorAll<HTMLElement>(".cw-name"))
    trial.lack[0] = Math.max(
      trial.lack[0],
      textWidth(title, { size: 12 }) - textWidth(textContent, { size: 12 }),
    );
  const spare = trial.lack.map((pixels) => pixels && Math.min(Math.ceil(pixels) + SLACK, MOST_SPARE));
  return posed(mounted, view, theme, spare, () => {
    // A pager learns what it shows only as its plot is painted.
    if (view.querySelector('[class*="pager"]')) trace(new SvgPainter(), view, MARGIN);
    const painter = new SvgPainter();
    const reach = trace(painter, view, MARGIN);
    const right = Math.max(reach.width, 360);
    const key = new Key(painter, theme, MARGIN + 4, right, reach.height + 8);
    const { clustering, scene, display } = store;
    const showsClusters = clustering.count > 0 && painter.colors.has(clustering.color(0));
    const annotation = scene.payload.annotations.find(({ name }) => name === display.colorBy);
    if (showsClusters) key.clusters(store);
    if (annotation && !view.querySelector(".cw-legend") && view.matches('[data-view="parallel"]'))
      key.annotation(annotation);
    key.sentence([...painter.shortened].map(([whole, short]) => `${short} is ${whole}`).join("; "));
    if (captioned) key.sentence(caption(store));
    const [width, height] = [right + MARGIN, key.bottom + MARGIN].map(Math.ceil);
    return painter.finish(titleOf(view), width, height, theme.background);
  });
}
