/** Where each store is on show, so that one menu can export the views of a whole dashboard. */

import type { Context } from "../draw/plot";
import type { Theme } from "../draw/theme";
import type { Store } from "../model/store";

export interface Mounted {
  root: HTMLElement;
  context: Context;
  /** Have the views draw in this theme. */
  wear(theme: Theme): void;
}

const everywhere = new WeakMap<Store, Set<Mounted>>();

export function register(mounted: Mounted, signal: AbortSignal): void {
  const { store } = mounted.context;
  const found = everywhere.get(store) ?? new Set();
  everywhere.set(store, found.add(mounted));
  signal.addEventListener("abort", () => found.delete(mounted));
}

export function mountsOf(store: Store): Mounted[] {
  return [...(everywhere.get(store) ?? [])];
}
