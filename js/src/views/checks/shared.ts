import { h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import { fitted } from "../../draw/text";

/** Says so when a view has room for only some of the variables. */
export function someOf(shown: number, all: number): string {
  return shown < all ? `${formatCount(shown)} of ${formatCount(all)} variables` : "";
}

/** A variable's name in a table: shortened in the middle, and whole under the pointer. */
export function rowHeading(name: string): HTMLElement {
  return h("span", { title: name }, fitted(name, 148, { size: 12 }));
}
