/** The second step: how the file was read, and what will be clustered. */

import { button, field, menu, refill } from "../draw/controls";
import { h } from "../draw/dom";
import { rowGroup } from "../draw/roles";
import { settingControl } from "../draw/setting";
import { card, cardHead } from "./card";
import { columnList } from "./columns";
import type { Page, Scored, Send, Table } from "./page";

const HOLDS = [
  { value: "variables", label: "Variables" },
  { value: "distances", label: "Distances" },
  { value: "similarities", label: "Similarities" },
];

function preview({ headings, rows }: Table): HTMLElement {
  const line = ([name, ...cells]: string[]) =>
    h("tr", {}, h("th", { scope: "row" }, name || "–"), ...cells.map((cell) => h("td", {}, cell)));
  return h(
    "div",
    { class: "cw-preview", tabindex: 0, role: "group", "aria-label": "The first rows" },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)))),
      h("tbody", {}, ...rows.map(line)),
    ),
  );
}

export function problem({ problem: text, isQuestion, answers }: Page | Scored, send: Send): HTMLElement {
  const buttons = answers.map((answer) => button(answer, () => send({ type: "answer", answer })));
  return h(
    "div",
    { class: isQuestion ? "cw-question" : "cw-error", role: "alert" },
    h("span", {}, text),
    buttons.length > 0 && h("div", {}, ...buttons),
  );
}

function decision(page: Page, table: Table, send: Send): (HTMLElement | false)[] {
  const explore = button("Explore", () => send({ type: "go", step: "explore" }));
  Object.assign(explore, { className: "cw-primary", ariaLabel: "Explore", disabled: Boolean(page.problem) });
  const labelled = <Value>(label: string, ...rest: [{ value: Value; label: string }[], Value, string]) =>
    field(
      label,
      menu(label, rest[0], rest[1], (value) => send({ type: rest[2], [rest[2]]: value })),
    );
  const [plan, ...notes] = table.plan;
  return [
    page.problem
      ? problem(page, send)
      : h("div", { class: "cw-plan" }, h("b", {}, plan), ...notes.map((note) => h("p", {}, note))),
    table.mayBeMatrix && labelled("The table holds", HOLDS, table.holds, "holds"),
    labelled("Method", table.methods, table.method, "method"),
    explore,
  ];
}

export function checking(send: Send) {
  const top = h("div");
  const fields = h("div", { class: "cw-reading" });
  const reading = h("details", {}, h("summary", {}, "Read the file differently"), fields);
  const columns = columnList(send);
  const leftOut = card();
  const bottom = h("div", { class: "cw-decision" });
  const element = h("div", { class: "cw-checking" }, card(top, reading), leftOut, columns.element, bottom);

  function show(page: Page): void {
    const { table, sheets } = page;
    const choices = [...(page.sheet === null ? [null] : []), ...sheets].map((value) => ({
      value,
      label: value ?? "Choose…",
    }));
    const chooseSheet = (sheet: string | null) => send({ type: "read", change: { sheet } });
    const controls = (main: boolean) =>
      page.reading
        .filter((each) => each.main === main)
        .map((each) =>
          field(
            each.label,
            settingControl(each, (to) => send({ type: "read", change: { [each.keyword]: to } })),
          ),
        );
    refill(
      top,
      cardHead(
        page.name,
        h("p", {}, table?.size),
        sheets.length > 1 && field("Sheet", menu("Sheet", choices, page.sheet, chooseSheet)),
        ...controls(true),
      ),
      table ? preview(table) : problem(page, send),
      Boolean(table?.notes.length) &&
        h("ul", { class: "cw-remarks" }, ...(table?.notes ?? []).map((note) => h("li", {}, note))),
    );
    refill(fields, ...controls(false));
    fields.querySelector("input[type=text]")?.setAttribute("placeholder", "-1; age=99");
    reading.hidden = !page.reading.length;
    reading.open ||= !table && !page.answers.length;
    const groups = (table?.leftOut ?? []).map((each) =>
      rowGroup(each, (keyword) => send({ type: "rows", keyword })),
    );
    leftOut.hidden = !groups.length;
    refill(leftOut, cardHead("Rows"), ...groups);
    columns.element.hidden = table?.holds !== "variables";
    columns.show(table?.columns ?? []);
    bottom.hidden = !table;
    refill(bottom, ...(table ? decision(page, table, send) : []));
  }
  return { element, show };
}
