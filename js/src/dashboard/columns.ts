/** Each column's kind, and whether it is clustered on. */

import { button, menu, refill } from "../draw/controls";
import { h } from "../draw/dom";
import { formatCount } from "../draw/format";
import { columnChooser, orderEditor, orderInWords } from "../draw/roles";
import { card, cardHead } from "./card";
import type { Column, Send } from "./page";

const KINDS = {
  numeric: "Numbers",
  ordinal: "Ordered categories",
  nominal: "Categories",
  binary: "Yes or no",
  asymmetric: "Present or absent",
  identifier: "Identifier",
  label: "Row names",
};
const FOUND_KINDS: Record<string, string> = {
  output: "Earlier result",
  weight: "Case weight",
  other: "Other",
};

function row(column: Column, position: number, send: Send, editOrder: () => void): HTMLElement {
  const { name, description, kind, used, empty, reason } = column;
  const tick = h("input", {
    type: "checkbox",
    checked: used,
    disabled: !column.canBeUsed,
    "aria-label": `Cluster on ${name}`,
    onchange: () => send({ type: "use", columns: [position], used: tick.checked }),
  });
  const kinds = Object.entries({ ...(kind in FOUND_KINDS && { [kind]: FOUND_KINDS[kind] }), ...KINDS });
  const choices = kinds.map(([value, label]) => ({ value, label }));
  const remarks = [
    reason && reason !== "not chosen" && `Left out: ${reason}`,
    orderInWords(column),
    empty > 0 && !reason.endsWith("empty") && `${formatCount(empty)} empty`,
  ];
  const described = description !== name && description && h("small", {}, description);
  return h(
    "tr",
    {},
    h("td", {}, h("label", { class: "cw-check" }, tick, h("span", {}, name), described)),
    h(
      "td",
      {},
      menu(`Kind of ${name}`, choices, kind, (to) => send({ type: "kind", column: position, kind: to })),
    ),
    h(
      "td",
      {},
      h("small", {}, remarks.filter(Boolean).join(" · ")),
      kind === "ordinal" && column.levels.length > 0 && button("Order", editOrder, `Order of ${name}`),
    ),
  );
}

export function columnList(send: Send) {
  let columns: Column[] = [];
  let editing = -1;
  const tick = (positions: number[], used: boolean) =>
    send({ type: "use", columns: positions.filter((position) => columns[position].used !== used), used });
  const chooser = columnChooser(() => columns, draw, tick);
  const body = h("tbody");
  const headings = ["Cluster on", "Kind", "Remarks"].map((text) => h("th", { scope: "col" }, text));
  const element = card(
    cardHead(
      "Columns",
      h("p", {}, "Those without a tick describe the clusters, but do not form them."),
      ...chooser.controls,
    ),
    h("table", { class: "cw-roles" }, h("thead", {}, h("tr", {}, ...headings)), body),
    chooser.foot,
  );

  function edit(position: number): void {
    const was = editing;
    editing = position;
    draw();
    const target = position < 0 ? `tr[data-column="${was}"] button` : ".cw-order button";
    body.querySelector<HTMLElement>(target)?.focus();
  }

  function rows(position: number): HTMLElement[] {
    const column = columns[position];
    const own = row(column, position, send, () => edit(position));
    own.dataset.column = `${position}`;
    if (position !== editing) return [own];
    const choose = (places: number[] | null) => {
      edit(-1);
      send({ type: "order", column: position, places });
    };
    const editor = orderEditor(column, choose, () => edit(-1));
    return [own, h("tr", {}, h("td"), h("td", { colspan: 2 }, editor))];
  }

  function show(current: Column[]): void {
    columns = current;
    editing = -1;
    const asked = columns.findIndex((column) => column.isAsked && column.levels.length > 0);
    if (asked < 0) draw();
    else {
      edit(asked);
      body.querySelector(".cw-order")?.scrollIntoView({ block: "center" });
    }
  }

  function draw(): void {
    refill(body, ...chooser.listed().flatMap(rows));
  }
  return { element, show };
}
