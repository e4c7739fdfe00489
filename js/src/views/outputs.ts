import { format } from "d3-format";
import { fill, h } from "../draw/dom";
import type { Context } from "../draw/plot";
import { type Cell, dataTable, type Table } from "../draw/table";
import { followAnswer } from "./parts/answer";
import { clusterDisc } from "./parts/clusters";
import { section } from "./parts/section";

interface Outputs {
  tables: { title: string; table: Table; cut: boolean }[];
}

/** Columns that hold shares of 1, drawn as bars behind their numbers. */
const SHARES = /^(share|importance)$/;

const DECIMALS = format(",.3f");

/** The tables that a method prints: histories, centres, criteria and tests. */
export function outputs(context: Context): HTMLElement {
  const { store } = context;
  const content = h("div", { class: "cw-outputs" });
  const answer = followAnswer<Outputs>(context, { name: "method tables", follows: "cut" }, () => {
    const blocks = answer.value?.tables.map(({ title, table, cut }) => {
      const byCluster = table.corner === "cluster";
      const decorate = (cell: HTMLElement, value: Cell, row: number, column: number) => {
        if (typeof value !== "number") return;
        const counts = table.columns[column].every((each) => each === null || Number.isInteger(each));
        // Three decimals, as SPSS prints them, except where they would hide a small number.
        if (!counts && (value === 0 || Math.abs(value) >= 0.001)) cell.textContent = DECIMALS(value);
        if (!SHARES.test(table.headings[column])) return;
        const color = byCluster ? store.clustering.color(Number(table.index[row]) - 1) : "var(--cw-line)";
        const bar = `color-mix(in srgb, ${color} 40%, transparent)`;
        cell.style.background = `linear-gradient(to right, ${bar} ${100 * value}%, transparent 0)`;
        cell.style.minWidth = "140px";
      };
      const disc = (text: string) => clusterDisc(store.clustering, Number(text) - 1);
      const note = cut && h("small", {}, "The first part; ex.partition.tables() has it all.");
      return h(
        "div",
        {},
        h("b", {}, title),
        dataTable(title, table, {
          decorate,
          rowHeading: byCluster ? disc : undefined,
        }),
        note,
      );
    });
    fill(content, ...(blocks ?? []));
  });
  return section("outputs", "The method’s own output", [], content, answer.notice);
}
