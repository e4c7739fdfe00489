import { nameLabels } from "./names";
import { h } from "./dom";
import { formatNumber } from "./format";

export type Cell = number | string | null;

/** A DataFrame, as `payload/tables.py` sends it. */
export interface Table {
  corner: string;
  index: string[];
  headings: string[];
  columns: Cell[][];
}

export interface TableOptions {
  rowHeading?: (label: string, row: number) => Node | string;
  columnHeading?: (label: string, column: number) => Node | string;
  /** Called with each finished cell, to shade it, rewrite it or give it a handler. */
  decorate?(cell: HTMLElement, value: Cell, row: number, column: number): void;
}

const ROW_HEADING = 150;
const COLUMN_HEADING = 130;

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
  return h("div", attributes, h("table", {}, head, h("tbody", {}, ...rows)));
}

