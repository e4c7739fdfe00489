/** Moving along the leaves: by dragging, the wheel, keys and buttons. */

import { button } from "../../draw/controls";
import { onKeys } from "../../draw/dom";
import { hasCommandKey } from "../../draw/keys";
import { alongTree } from "../../draw/oriented";
import { type Context, type Drag, follow, type Gestures, type Plot, type Point } from "../../draw/plot";
import { clamp, type Scale } from "../../draw/scale";
import type { Store } from "../../model/store";

/** Dragging pans a zoomed axis; otherwise, or with Shift, it selects the leaves passed over. */
function dragAlong(
  store: Store,
  leaves: Scale,
  along: (point: Point) => number,
  from: Point,
  select: boolean,
): Drag {
  if (store.isZoomed && !select) {
    const move = (point: Point) => {
      const shift = (along(from) - along(point)) / leaves.step;
      store.view(leaves.min + shift, leaves.max + shift);
    };
    return { move, end: move };
  }
  const brush = (point: Point, settled: boolean) => {
    const ends = [leaves.cellAt(along(from)), leaves.cellAt(along(point))];
    store.selectLeaves([Math.min(...ends), Math.max(...ends) + 1], settled);
  };
  return { move: (point) => brush(point, false), end: (point) => brush(point, true) };
}

/**
 * The wheel zooms with Ctrl (as a pinch does), or once the plot has been clicked. Otherwise it scrolls
 * the page, as someone who is passing by expects. The keys + - 0 and the arrows do the same. Returns the drag.
 */
export function moveAlongLeaves(
  plot: Plot,
  store: Store,
  leaves: () => Scale,
  horizontal = () => false,
): Gestures["drag"] {
  const { element } = plot;
  const along = (point: Point) => alongTree(point, horizontal())[0];
  element.tabIndex = 0;
  element.addEventListener(
    "wheel",
    (event) => {
      const deliberate = hasCommandKey(event);
      if (!deliberate && !element.matches(":focus-within")) return;
      const notches = clamp(event.deltaY * (event.deltaMode ? 0.3 : deliberate ? 0.02 : 0.005), -1, 1);
      const position = leaves().value(along(plot.point(event)));
      if (store.zoom(1.6 ** -notches, position) || deliberate) event.preventDefault();
    },
    { passive: false },
  );
  const pan = (share: number) => () => {
    const [start, end] = store.viewport;
    store.view(start + share * (end - start), end + share * (end - start));
  };
  const press = onKeys({
    "+": () => store.zoom(2),
    "=": () => store.zoom(2),
    "-": () => store.zoom(0.5),
    "0": () => store.view(0, store.scene.n),
    ArrowLeft: pan(-0.2),
    ArrowRight: pan(0.2),
  });
  element.addEventListener("keydown", (event) => event.defaultPrevented || press(event));
  return (from, event) => dragAlong(store, leaves(), along, from, event.shiftKey);
}

export function zoomButtons(context: Context): HTMLElement[] {
  const { store } = context;
  const out = button("−", () => store.zoom(0.5), "Zoom out");
  const all = button("All", () => store.view(0, store.scene.n), "Show all leaves");
  follow(context, ["viewport"], () => {
    out.disabled = all.disabled = !store.isZoomed;
  });
  return [button("+", () => store.zoom(2), "Zoom in"), out, all];
}
