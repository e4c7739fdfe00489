import { h, onKeys } from "../../draw/dom";
import { counted, formatCount, formatNumber } from "../../draw/format";
import { alongTree, type Oriented } from "../../draw/oriented";
import { type Context, type Drag, follow, type Gestures, type Plot, type Point } from "../../draw/plot";
import type { Theme } from "../../draw/theme";
import type { Store } from "../../model/store";
import type { HeightAxis } from "./height-axis";

/** A cut that lies above a zoomed view stays as it is until it has been pulled in by this many pixels. */
const PULL = 14;

export function paintCutLine(on: Oriented, u0: number, u1: number, v: number, theme: Theme): void {
  const snapped = Math.round(v * on.painter.ratio) / on.painter.ratio + (on.painter.ratio % 2 ? 0.5 : 0);
  on.painter.path([...on.xy(u0, snapped), ...on.xy(u1, snapped)], { stroke: theme.text, dash: [5, 3] });
}

/** A tree with a cut to move: the store, or a view's second tree. */
export type CutTarget = Readonly<Pick<Store, "scene" | "k" | "height" | "cut">>;

/** A drag that carries the cut with the pointer; `offset` keeps the line where it was grabbed. */
export function dragCut(
  store: CutTarget,
  axis: () => HeightAxis,
  along: (point: Point) => number,
  offset = 0,
): Drag {
  const before = { k: store.k, height: store.height };
  const wasBeyond = axis().isBeyond(before.k, before.height);
  const cut = (point: Point, settled: boolean) => {
    const pixel = along(point) + offset;
    const { k, height } = wasBeyond && pixel < axis().root + PULL ? before : axis().cutAt(pixel);
    store.cut(k, height, settled);
  };
  return { move: (point) => cut(point, false), end: (point) => cut(point, true) };
}

/** A slider that lies over a line of a plot, and the pill that names its value. */
export function addHandle(
  plot: Plot,
  label: string,
  onkeydown: (event: KeyboardEvent) => void,
  drag: Gestures["drag"],
) {
  const pill = h("span");
  const attributes = { class: "cw-cut", role: "slider", tabindex: 0, "aria-label": label, onkeydown };
  const handle = plot.element.appendChild(h("div", attributes, pill));
  plot.listen({ drag }, handle);
  return { handle, pill };
}

interface CutHandleOptions {
  label?: string;
  horizontal?(): boolean;
  /** A view's second tree, which announces no change. */
  target?: CutTarget;
}

/** The handle of the cut line. Returns the function that moves it into place, to call as the line is painted. */
export function addCutHandle(
  context: Context,
  plot: Plot,
  axis: () => HeightAxis,
  options: CutHandleOptions = {},
) {
  const { label = "Number of clusters", horizontal = () => false, target } = options;
  const store = target ?? context.store;
  const step = (by: number) => () => store.cut(store.k + by);
  const upright = {
    ArrowDown: step(1),
    ArrowUp: step(-1),
    PageDown: step(10),
    PageUp: step(-10),
    Home: () => store.cut(1),
    End: () => store.cut(store.scene.tree.tips),
  };
  const sideways = { ...upright, ArrowRight: step(1), ArrowLeft: step(-1) };
  const press = (event: KeyboardEvent) => onKeys(horizontal() ? sideways : upright)(event);
  const line = () => axis().ofCut(store.k, store.height);
  const along = (point: Point) => alongTree(point, horizontal())[1];
  const grab = (from: Point) => dragCut(store, axis, along, line() - along(from));
  const { handle, pill } = addHandle(plot, label, press, grab);

  const describe = () => {
    pill.textContent = `k = ${formatCount(store.k)}`;
    handle.hidden = store.scene.isFlat;
    handle.ariaValueMin = "1";
    handle.ariaValueMax = String(store.scene.tree.tips);
    handle.ariaValueNow = String(store.k);
    handle.ariaValueText = `${counted(store.k, "cluster")} at height ${formatNumber(store.height)}`;
  };
  follow(context, ["line"], describe);
  return () => {
    if (target) describe();
    const beyond = axis().isBeyond(store.k, store.height);
    handle.title = beyond ? "The cut lies above the branches in view. Drag it in to cut them." : "";
    handle.ariaOrientation = horizontal() ? "horizontal" : "vertical";
    handle.style.transform = `translate${horizontal() ? "X" : "Y"}(${Math.round(line())}px)`;
  };
}
