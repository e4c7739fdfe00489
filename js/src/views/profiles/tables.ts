/** The pages that are plain tables: statistics by cluster, and the analysis of variance. */

import { fill, h } from "../../draw/dom";
import { formatMean, formatP } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { dataTable, type Table } from "../../draw/table";
import { menuChoice } from "../parts/choice";
import { clusterLabel } from "../parts/clusters";
import { section } from "../parts/section";
import { chosenVariables, followProfile, remarks, shownOf } from "./shared";

interface Sent {
  table: Table;
  total: number;
}

const STATISTICS = [
  { value: "means", label: "Means" },
  { value: "medians", label: "Medians" },
  { value: "sds", label: "Standard deviations" },
  { value: "iqrs", label: "Interquartile ranges" },
  { value: "shares", label: "Category shares" },
];

export function statistics(context: Context): HTMLElement {
  const { store } = context;
  const body = h("div", { class: "cw-profile-body" });
  const statistic = menuChoice(context, "Statistic", {
    options: STATISTICS,
    usual: () => (store.scene.variables.every(({ nominal }) => nominal) ? "shares" : "means"),
    changed: () => answer.refresh(),
  });
  const answer = followProfile<Sent>(context, "statistics", show, () => ({
    statistic: statistic.value(),
    ...chosenVariables(context)(),
  }));

  function show(): void {
    if (!answer.value) return void fill(body);
    const { table, total } = answer.value;
    const isShare = statistic.value() === "shares";
    const shown = dataTable("Statistics by cluster", table, {
      columnHeading: (_, group) => clusterLabel(store, group),
      decorate: (cell, value) => fill(cell, formatMean(value as number | null, isShare, 4)),
    });
    fill(body, shown, remarks(shownOf(table.index.length, total)));
  }

  return section("statistics", "In original units", [statistic.element], body, answer.notice);
}

const ANOVA_HEADINGS = ["Cluster MS", "df", "Error MS", "df", "F", "p", "η²", "Use"];

export function anova(context: Context): HTMLElement {
  const body = h("div", { class: "cw-profile-body" });
  const answer = followProfile<Sent>(context, "anova", show);

  function show(): void {
    if (!answer.value) return void fill(body);
    const { table, total } = answer.value;
    const shown = dataTable("Analysis of variance", table, {
      columnHeading: (_, column) => ANOVA_HEADINGS[column],
      decorate(cell, value, row, column) {
        const heading = table.headings[column];
        if (heading === "p") fill(cell, formatP(value as number | null));
        if (heading === "eta_squared" && typeof value === "number") fill(cell, value.toFixed(2));
        if (heading === "F" && table.columns[column + 1][row] === 0 && value === null) fill(cell, "∞");
      },
    });
    const caution =
      "The clusters were built to differ on the descriptive variables, so those p-values test nothing.";
    fill(body, shown, remarks(caution, shownOf(table.index.length, total)));
  }

  return section("anova", "ANOVA (descriptive)", [], body, answer.notice);
}
