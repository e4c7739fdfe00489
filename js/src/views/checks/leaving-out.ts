/** Leaving rows and variables out, and putting them back. Each rebuilds the clustering. */

import { button } from "../../draw/controls";
import type { Store } from "../../model/store";

/** Rows go by their positions in the user's table. */
export function excludeRows(store: Store, positions: Iterable<number>): void {
  const rows = [...new Set(positions)];
  store.configure({ exclude: rows.length ? { positions: rows } : null });
}

/** `column` counts among the header's columns. */
export function useColumn(store: Store, column: number, wanted: boolean): void {
  const { columns } = store.scene.payload.header;
  store.configure({ columns: [...columns.keys()].filter((i) => (i === column ? wanted : columns[i].used)) });
}

export function leaveColumnOut(store: Store, column: number, text: string): HTMLButtonElement {
  const { columns } = store.scene.payload.header;
  const label = `Leave out ${columns[column].name}`;
  const element = button(text, () => useColumn(store, column, false), label);
  element.className = "cw-screen";
  element.disabled = columns.filter(({ used }) => used).length < 2;
  return element;
}
