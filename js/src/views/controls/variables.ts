/** The header's panel: which columns and rows are used, why the others are not, and changing that. */

import { button, checkbox } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import { orderEditor, orderInWords, rowGroup } from "../../draw/roles";
import type { Store } from "../../model/store";

const LISTED_COLUMNS = 200;
const FEW_LEFT_OUT = 30;

export function variablesPanel(store: Store, close: () => void): HTMLElement[] {
  const { columns, rows, notes } = store.scene.payload.header;
  const used = columns.map((column) => column.used);
  const panel = h("div", { class: "cw-variables", "data-lm-suppress-shortcuts": "true" });
  const change = (to: object, name?: string) => {
    close();
    store.configure(to, name);
  };
  const ticked = () => [...used.keys()].filter((i) => used[i]);

  const editOrder = (column: number, opener: HTMLElement) => {
    const back = () => {
      showAll();
      opener.focus();
    };
    const choose = (places: number[] | null) => change({ column, places }, "order");
    fill(panel, orderEditor(columns[column], choose, back));
    panel.querySelector("button")?.focus();
  };
  const entry = (i: number) => {
    const { name, reason, canBeUsed, levels, isOrdered } = columns[i];
    const tick = checkbox(name, used[i], (on) => {
      used[i] = on;
    });
    const remark = reason || orderInWords(columns[i]);
    Object.assign(tick.querySelector("input") ?? {}, { disabled: !canBeUsed, ariaDescription: remark });
    const order: HTMLElement = button("Order", () => editOrder(i, order), `Order of ${name}`);
    order.classList.add("cw-needs-python");
    return h(
      "div",
      {},
      tick,
      h("small", { title: remark }, remark),
      levels.length > (isOrdered ? 0 : 2) && order,
    );
  };
  const list = h("div", { class: "cw-list" });
  const showList = (wanted: string) => {
    const matches = [...columns.keys()].filter((i) =>
      columns[i].name.toLowerCase().includes(wanted.toLowerCase()),
    );
    // What was left out comes first, since that is what the header has just counted.
    if (columns.filter((column) => !column.used).length <= FEW_LEFT_OUT)
      matches.sort((a, b) => Number(columns[a].used) - Number(columns[b].used));
    const rest = matches.length - LISTED_COLUMNS;
    fill(
      list,
      ...matches.slice(0, LISTED_COLUMNS).map(entry),
      rest > 0 && h("small", {}, `and ${formatCount(rest)} more`),
    );
  };
  showList("");
  const filter = h("input", {
    type: "search",
    placeholder: "Find a column",
    "aria-label": "Find a column",
    oninput: () => showList(filter.value),
  });
  const apply = button("Apply", () => change({ columns: ticked() }));
  apply.classList.add("cw-primary", "cw-needs-python");
  const heading = h(
    "div",
    { class: "cw-list-head" },
    h("b", {}, "Cluster on"),
    columns.length > 12 && filter,
    apply,
  );
  const parts = [
    ...notes.map((note) => h("p", {}, note)),
    ...rows.map((group) => rowGroup(group, (keyword) => change({ keyword }, "rows"))),
    ...(columns.length ? [heading, list] : []),
  ];
  const showAll = () => fill(panel, ...parts);
  showAll();
  return [panel];
}
