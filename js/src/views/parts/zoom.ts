/** Moving along the leaves: by dragging, the wheel, keys and buttons. */

import { button } from "../../draw/controls";
import type { Context, Drag, Plot, Point } from "../../draw/plot";
import { clamp, type Scale } from "../../draw/scale";
import type { Store } from "../../model/store";
import { positionAt } from "./leaves";
/** Dragging pans a zoomed axis; otherwise, or with Shift, it selects the leaves passed over. */
export function dragAlongLeaves(
  store: Store,
  leaves: Scale,
  along: (point: Point) => number,
  from: Point,
  event: PointerEvent,
): Drag {
  if (store.isZoomed && !event.shiftKey) {
    const move = (point: Point) => {
      const shift = (along(from) - along(point)) / leaves.step;
      store.view(leaves.min + shift, leaves.max + shift);
    };
    return { move, end: move };
  }
  const brush = (point: Point, settled: boolean) => {
    const ends = [positionAt(leaves, along(from)), positionAt(leaves, along(point))];
    store.selectLeaves([Math.min(...ends), Math.max(...ends) + 1], settled);
  };
  return { move: (point) => brush(point, false), end: (point) => brush(point, true) };
}

/**
 * The wheel zooms with Ctrl (as a pinch does), or once the plot has been clicked. Otherwise it scrolls
 * the page, as someone who is passing by expects. The keys + - 0 and the arrows do the same.
 */
export function zoomAlongLeaves(
  { element }: Plot,
  store: Store,
  positionOf: (event: WheelEvent) => number,
): void {
  element.tabIndex = 0;
  element.addEventListener(
    "wheel",
    (event) => {
      const deliberate = event.ctrlKey || event.metaKey;
      if (!deliberate && !element.matches(":focus-within")) return;
      const notches = clamp(event.deltaY * (event.deltaMode ? 0.3 : deliberate ? 0.02 : 0.005), -1, 1);
      if (store.zoom(1.6 ** -notches, positionOf(event)) || deliberate) event.preventDefault();
    },
    { passive: false },
  );
  element.addEventListener("keydown", (event) => {
    const [start, end] = store.viewport;
    const pan = (share: number) => () =>
      store.view(start + share * (end - start), end + share * (end - start));
    const actions: Record<string, () => unknown> = {
      "+": () => store.zoom(2),
      "=": () => store.zoom(2),
      "-": () => store.zoom(0.5),
      "0": () => store.view(0, store.scene.n),
      ArrowLeft: pan(-0.2),
      ArrowRight: pan(0.2),
    };
    if (event.ctrlKey || event.metaKey || event.defaultPrevented || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  });
}

export function zoomButtons({ store, signal }: Context): HTMLElement[] {
  const out = button("−", () => store.zoom(0.5), "Zoom out");
  const all = button("All", () => store.view(0, store.scene.n), "Show all leaves");
  const update = () => {
    out.disabled = all.disabled = !store.isZoomed;
  };
  update();
  store.on(["viewport"], update, signal);
  return [button("+", () => store.zoom(2), "Zoom in"), out, all];
}
