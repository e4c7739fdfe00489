/** What the pointer is on, and how every view answers to that. */

import type { Span, Store } from "../model/store";
export type TipLine = [name: string, value: string];

/** Some rows, a span of leaves or a cluster; none of them for a mark that stands for no rows. */
export interface Rows {
  slots?: number[];
  leaves?: Span;
  group?: number;
}

/** A mark, with its tooltip. */
export interface Target extends Rows {
  title: string;
  lines: TipLine[];
  /** Lines that go before the others once Python has sent them. */
  late?: Promise<TipLine[]>;
}

export function highlight(store: Store, { slots = [], leaves, group }: Rows): void {
  const span = group === undefined ? leaves : store.clustering.span(group);
  if (span) store.hoverLeaves(span);
  else store.hoverRows(...slots);
}

/** Attributes that make an element highlight its rows under the pointer. */
export function highlighting(store: Store, rows: Rows) {
  return { onpointerenter: () => highlight(store, rows), onpointerleave: () => store.hoverRows() };
}

/** Of several rows, the first. With `extend` a row is added or removed. */
export function select(store: Store, { slots, leaves, group }: Rows, extend: boolean): void {
  if (group !== undefined) store.selectCluster(group);
  else if (leaves) store.selectLeaves(leaves);
  else store.selectRow(slots?.[0] ?? null, extend);
}
