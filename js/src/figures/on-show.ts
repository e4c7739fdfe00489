/** Which views are on a screen, so that one menu can export those of a whole dashboard. */

import type { Context } from "../draw/plot";
import type { Host } from "../model/host";
import type { Order } from "./figure";

interface OnShow {
  element: HTMLElement;
  context: Context;
  build: Order["build"];
}

const everywhere = new WeakMap<Host, Set<OnShow>>();

/** Lists a view for as long as it lives. `build` makes the copy for its figure. */
export function shown(build: Order["build"], context: Context, element = build(context)): HTMLElement {
  const entry = { element, context, build };
  const found = everywhere.get(context.store.host) ?? new Set();
  everywhere.set(context.store.host, found.add(entry));
  context.signal.addEventListener("abort", () => found.delete(entry));
  return entry.element;
}

export function onShow(host: Host): OnShow[] {
  return [...(everywhere.get(host) ?? [])];
}
