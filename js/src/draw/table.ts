import { h } from "./dom";
import { formatNumber } from "./format";
import { beforeFrame } from "./frame";
import { nameLabels } from "./names";

export type Cell = number | string | null;

/** A DataFrame, as `payload/tables.py` sends it. */
export interface Table {
  corner: string;
  index: string[];
  headings: string[];
  columns: Cell[][];
}

interface TableOptions {
  rowHeading?: (label: string, row: number) => Node | string;
  columnHeading?: (label: string, column: number) => Node | string;
  /** Called with each finished cell, to shade it, rewrite it or give it a handler. */
  decorate?(cell: HTMLElement, value: Cell, row: number, column: number): void;
}

const ROW_HEADING = 170;
const COLUMN_HEADING = 130;
const SCROLLBAR = 16;
const TALLEST_PANE = 560;

/** For summaries of up to a few hundred rows; it scrolls under fixed headings. */
export function dataTable(label: string, table: Table, options: TableOptions = {}): HTMLElement {
  const { decorate } = options;
  const { rowHeading = nameLabels(table.index, ROW_HEADING) } = options;
  const { columnHeading = nameLabels(table.headings, COLUMN_HEADING) } = options;
  const headings = table.headings.map((text, column) =>
    text ? h("th", { scope: "col" }, columnHeading(text, column)) : h("td", {}, columnHeading(text, column)),
  );
  const rows = table.index.map((text, row) => {
    const cells = table.columns.map((values, column) => {
      const value = values[row];
      const shown = typeof value === "number" ? formatNumber(value) : (value ?? "–");
      const cell = h("td", { class: typeof value === "string" ? "cw-text" : undefined }, shown);
      decorate?.(cell, value, row, column);
      return cell;
    });
    return h("tr", {}, h("th", { scope: "row" }, rowHeading(text, row)), ...cells);
  });
  const head = h("thead", {}, h("tr", {}, h(table.corner ? "th" : "td", {}, table.corner), ...headings));
  const attributes = { class: "cw-table", role: "region", "aria-label": label, tabindex: 0 };
  return withRoom(h("div", attributes, h("table", {}, head, h("tbody", {}, ...rows))));
}

/**
 * Has a scroller's pane of the drawer grow until it holds the content, if a laptop's screen can.
 * The pane stays so while the next content is pending, so that the page does not jump.
 */
export function withRoom(scroller: HTMLElement): HTMLElement {
  beforeFrame(() => {
    const pane = scroller.closest<HTMLElement>(".cw-drawer :is(.cw-profile-pair > *, .cw-view)");
    if (!pane) return;
    const width = scroller.querySelector("table")?.offsetWidth ?? 0;
    Object.assign(pane.style, { minWidth: `min(100%, ${width + SCROLLBAR}px)`, minHeight: "" });
    const hidden = scroller.scrollHeight - scroller.clientHeight;
    const height = pane.offsetHeight + hidden + 1;
    if (hidden > 0 && height <= TALLEST_PANE) pane.style.minHeight = `${height}px`;
  });
  return scroller;
}
