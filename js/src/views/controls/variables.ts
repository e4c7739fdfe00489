/** The header's panel: which columns and rows are used, why the others are not, and changing that. */

import { button, checkbox } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import { columnChooser, orderEditor, orderInWords, rowGroup } from "../../draw/roles";
import type { Store } from "../../model/store";

const FEW_LEFT_OUT = 30;

export function variablesPanel(store: Store, close: () => void): HTMLElement[] {
  const { columns, rows, notes } = store.scene.payload.header;
  const used = columns.map((column) => column.used);
  const panel = h("div", { class: "cw-variables" });
  const ticked = () => [...used.keys()].filter((i) => used[i]);
  const isEdited = () => columns.some((column, i) => column.used !== used[i]);
  /** Whatever else is changed here takes the ticks along. */
  const change = (to: object, name?: string) => {
    close();
    store.configure({ ...(isEdited() && ticked().length > 0 && { columns: ticked() }), ...to }, name);
  };

  const editOrder = (column: number, opener: HTMLElement) => {
    const back = () => {
      showAll();
      opener.focus();
    };
    const choose = (places: number[] | null) => {
      used[column] ||= places !== null && isEdited();
      change({ column, places }, "order");
    };
    fill(panel, orderEditor(columns[column], choose, back));
    panel.querySelector("button")?.focus();
  };
  const entry = (i: number) => {
    const { name, description, reason, canBeUsed, levels, isOrdered } = columns[i];
    const tick = checkbox(name, used[i], (on) => {
      used[i] = on;
      showCount();
    });
    const label = description === name ? "" : description;
    const remark = [label, reason].filter(Boolean).join(" · ") || orderInWords(columns[i]);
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
  // What was left out comes first, since that is what the header has just counted.
  const fewLeftOut = columns.filter((column) => !column.used).length <= FEW_LEFT_OUT;
  const leftOutFirst = (a: number, b: number) => Number(columns[a].used) - Number(columns[b].used);
  const showList = () => {
    for (const old of [...list.children].slice(0, -1)) old.remove();
    list.prepend(...chooser.listed(fewLeftOut ? leftOutFirst : undefined).map(entry));
  };
  const count = h("small", { role: "status" });
  const showCount = () => {
    count.textContent = `${formatCount(ticked().length)} of ${formatCount(columns.length)}`;
    apply.disabled = !ticked().length;
  };
  const tick = (positions: number[], on: boolean) => {
    for (const position of positions) used[position] = on;
    showList();
    showCount();
  };
  const chooser = columnChooser(() => columns, showList, tick);
  const apply = button("Apply", () => change({ columns: ticked() }));
  apply.classList.add("cw-primary", "cw-needs-python");
  list.append(chooser.foot);
  showList();
  showCount();
  const heading = h(
    "div",
    { class: "cw-list-head" },
    h("b", {}, "Cluster on ", count),
    ...chooser.controls,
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
