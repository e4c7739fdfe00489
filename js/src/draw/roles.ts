/** The order of a column's levels, and the rows that are left out: the twin of `payload/roles.py`. */

import { memo } from "../model/memo";
import type { ColumnRole, RowGroup } from "../model/payload";
import { button, refill } from "./controls";
import { fill, h } from "./dom";
import { matching, plain, searchField } from "./finder";
import { formatCount } from "./format";

const FIRST_NAMES = 4;
const LISTED_AT_ONCE = 300;

/** Search, All and None over a list of columns. The two buttons act on whatever the search finds. */
export function columnChooser<Column extends ColumnRole>(
  current: () => Column[],
  redraw: () => void,
  tick: (positions: number[], used: boolean) => void,
) {
  let most = LISTED_AT_ONCE;
  const searched = memo((columns: Column[]) => columns.map(({ name }) => plain(name)));
  const matches = () => matching(searched(current()), input.value);
  const input = searchField("Find a column", () => {
    most = LISTED_AT_ONCE;
    redraw();
  });
  const more = button("", () => {
    most += LISTED_AT_ONCE;
    redraw();
  });
  const none = h("small", {}, "No such column");
  const isVariable = (position: number) => current()[position].isVariable && current()[position].canBeUsed;
  return {
    controls: [
      input,
      button("All", () => tick(matches().filter(isVariable), true)),
      button("None", () => tick(matches(), false)),
    ],
    foot: h("div", { class: "cw-list-foot" }, more, none),
    /** The positions to list, after `compare` if it is given. */
    listed(compare?: (a: number, b: number) => number): number[] {
      const found = compare && !input.value ? matches().sort(compare) : matches();
      more.hidden = found.length <= most;
      more.textContent = `Show more of the other ${formatCount(found.length - most)}`;
      none.hidden = found.length > 0;
      return found.slice(0, most);
    },
  };
}

export function orderInWords({ levels, isOrdered }: ColumnRole): string {
  return isOrdered ? levels.join(" → ") : "";
}

/** `choose` gets the levels' old places in their new order, or null for no order. */
export function orderEditor(
  { name, levels, isOrdered }: ColumnRole,
  choose: (places: number[] | null) => void,
  cancel: () => void,
): HTMLElement {
  const places = [...levels.keys()];
  const list = h("ol");
  const said = h("small", { role: "status" }, "From least to most");
  const move = (level: number, by: number) => {
    const from = places.indexOf(level);
    const to = Math.max(0, Math.min(from + by, places.length - 1));
    places.splice(to, 0, ...places.splice(from, 1));
    said.textContent = `From least to most. ${levels[level]} is ${to + 1} of ${places.length}.`;
    show();
  };
  const item = (level: number) => {
    const onkeydown = (event: KeyboardEvent) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      move(level, event.key === "ArrowUp" ? -1 : 1);
    };
    const up = button("↑", () => move(level, -1), `Move ${levels[level]} up`);
    const down = button("↓", () => move(level, 1), `Move ${levels[level]} down`);
    return h("li", { onkeydown }, h("span", {}, levels[level]), up, down);
  };
  const show = () => refill(list, ...places.map(item));
  show();
  const use = button("Use this order", () => choose(places));
  use.classList.add("cw-primary");
  return h(
    "div",
    { class: "cw-order", role: "group", "aria-label": `Order of ${name}` },
    h("b", {}, `Order of ${name}`),
    said,
    list,
    h("div", {}, use, isOrdered && button("No order", () => choose(null)), button("Cancel", cancel)),
  );
}

export function rowGroup(group: RowGroup, act: (keyword: string) => void): HTMLElement {
  const { keyword, text, names, count, remedy } = group;
  const listed = (most: number) => names.slice(0, most).join(", ");
  const andMore = (shown: number) => `and ${formatCount(count - shown)} more`;
  const showAll = () => {
    fill(list, listed(names.length), count > names.length && ` ${andMore(names.length)}`);
    list.tabIndex = 0;
    list.focus();
  };
  const list: HTMLElement = h(
    "small",
    { role: "group", "aria-label": text },
    `${listed(FIRST_NAMES)} `,
    count > FIRST_NAMES && button(andMore(FIRST_NAMES), showAll),
  );
  const action = remedy ? button(remedy, () => act(keyword), `${remedy}: ${text}`) : null;
  action?.classList.add("cw-needs-python");
  return h("div", { class: "cw-row-group" }, h("span", {}, text), action, list);
}
