/** Each cluster's Jaccard under a disturbance of the table, and the rows that waver. */

import { paintTickRow } from "../../draw/axes";
import { button, field, refill } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatFixed, formatShare } from "../../draw/format";
import { nameLabels } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { type Context, follow, Plot, type Point } from "../../draw/plot";
import { Scale } from "../../draw/scale";
import { dataTable } from "../../draw/table";
import { highlighting } from "../../draw/target";
import { paintBadge } from "../../draw/text";
import { followAnswer } from "../parts/answer";
import { menuChoice, numberChoice } from "../parts/choice";
import { clusterDisc } from "../parts/clusters";
import { selectRows } from "../parts/rows";
import { panes, section } from "../parts/section";
import { note } from "./shared";
import { STABLE, type Support, supportPlot } from "./support";

/** `names` and what follows describe the first of the `wavering` rows. */
interface Stability extends Support {
  summary: string;
  jaccard: Float64Array;
  verdicts: string[];
  dissolved: Float64Array;
  quartiles: Float64Array[];
  wavering: Int32Array;
  count: string;
  notes: string[];
  names: string[];
  clusters: Int32Array;
  alternatives: Int32Array;
  stays: Float64Array;
}

const PERTURBATIONS = [
  { value: "bootstrap", label: "Bootstrap" },
  { value: "noise", label: "Added noise" },
  { value: "halves", label: "Split halves" },
  { value: "order", label: "Row order" },
  { value: "variable", label: "Leave out a variable" },
];

function jaccardPlot(context: Context, current: () => Stability | null): Plot {
  const { store } = context;
  const plot: Plot = new Plot(context, "Jaccard of each cluster", [{ topics: [], paint }]);
  const pitch = (found: Stability) => Math.min((plot.height - 36) / found.jaccard.length, 34);

  const heightAt = (each: number) => () => 38 + each * (current()?.jaccard.length ?? 0);
  plot.wishes = { least: heightAt(12), height: heightAt(26) };

  function paint(painter: Painter): void {
    const { theme } = context;
    const found = current();
    if (!found) return;
    const step = pitch(found);
    const labelled = step >= 12;
    const across = new Scale(0, 1, 26, plot.width - (labelled ? 104 : 12));
    const foot = 2 + step * found.jaccard.length;
    const ticks = [0, 0.25, 0.5, STABLE, 1].map((value) => ({ value, label: String(value) }));
    for (const { value } of ticks)
      painter.rect(across.pixel(value), 0, 0, foot, value === STABLE ? theme.line : theme.grid);
    paintTickRow(painter, across, ticks, foot + 9, theme);
    const title = { color: theme.text, align: "center" } as const;
    painter.text("Jaccard: mean and quartiles", across.pixel(0.5), foot + 24, title);
    found.jaccard.forEach((jaccard, group) => {
      const [y, color] = [2 + (group + 0.5) * step, store.clustering.color(group)];
      if (step >= 17) paintBadge(painter, 12, y, store.clustering.name(group), color, theme);
      else if (labelled) painter.text(store.clustering.name(group), 12, y, { ...title, size: 10 });
      if (Number.isNaN(jaccard)) return;
      painter.rect(across.from, y - 0.3 * step, jaccard * across.length, 0.6 * step, color);
      if (!labelled) return;
      const [low, high] = found.quartiles.map((values) => across.pixel(values[group]));
      painter.rect(low, y - 0.5, high - low, 1, theme.text);
      for (const x of [low, high]) painter.rect(x - 0.5, y - 3, 1, 6, theme.text);
      painter.text(formatFixed(jaccard), across.to + 8, y, { color: theme.text, bold: true });
      const tone = jaccard > STABLE ? theme.muted : theme.warning;
      painter.text(found.verdicts[group], across.to + 38, y, { color: tone });
    });
  }

  function groupAt({ y }: Point): number | null {
    const found = current();
    const group = found ? Math.floor((y - 2) / pitch(found)) : -1;
    return found && group >= 0 && group < found.jaccard.length ? group : null;
  }

  plot.listen({
    hover(point) {
      const [found, group] = [current(), groupAt(point)];
      if (!found || group === null || Number.isNaN(found.jaccard[group])) return null;
      return {
        title: `${store.clustering.title(group)}: ${found.verdicts[group]}`,
        lines: [
          ["Mean Jaccard", found.jaccard[group].toFixed(3)],
          ["Dissolves in", `${formatShare(found.dissolved[group])} of trials`],
        ],
      };
    },
    click(point) {
      const group = groupAt(point);
      if (group !== null) store.selectCluster(group);
    },
  });
  return plot;
}

function waveringTable({ store }: Context, found: Stability): HTMLElement {
  const numbers = [found.clusters, found.alternatives];
  const label = nameLabels(found.names, 108);
  const table = {
    corner: "",
    index: found.names,
    headings: ["In", "Goes to", "Stays"],
    columns: [...numbers.map((each) => [...each]), [...found.stays]],
  };
  return dataTable("Rows that waver", table, {
    rowHeading(name, row) {
      const slot = store.scene.slotOf(found.wavering[row]);
      const attributes = {
        type: "button",
        onclick: () => selectRows(store, found.wavering.slice(row, row + 1)),
        ...highlighting(store, { slots: slot === null ? [] : [slot] }),
      };
      return h("button", attributes, label(name));
    },
    decorate(cell, value, _, column) {
      const number = value as number;
      fill(
        cell,
        column < 2 ? clusterDisc(store.clustering, number - 1) : `${Math.floor(100 * number + 1e-9)}%`,
      );
    },
  });
}

export function stability(context: Context): HTMLElement {
  const { store } = context;
  const changed = () => {
    support = null;
    answer.refresh();
  };
  const perturbation = menuChoice(context, "Disturbance", { options: PERTURBATIONS, changed });
  const usual = () => (store.scene.n <= 3000 ? 100 : store.scene.n <= 20_000 ? 20 : 5);
  const trials = numberChoice(context, "Trials", { range: () => [1, 9999], usual, changed });
  const args = () => ({ perturbation: perturbation.value(), trials: trials.value() });
  const answer = followAnswer<Stability>(context, { name: "stability", follows: "cut", args }, show);
  const bars = jaccardPlot(context, () => answer.value);
  // Support does not depend on the cut, so it stays while the clusters are tested again.
  let support: Support | null = null;
  const branches = supportPlot(context, () => support);
  const notes = note();
  const rows = h("div", { class: "cw-fill cw-wavering" });
  const selector = h("span");

  function show(): void {
    const found = answer.value;
    support = found ?? support;
    notes.textContent = found ? [`${found.summary}.`, ...found.notes].join(" ") : "";
    const count = found?.wavering.length ?? 0;
    const more =
      found && count > found.names.length ? ` The ${found.names.length} least steady are listed.` : "";
    const remark = count ? `They stay with their cluster in under 80% of trials.${more}` : "None wavers.";
    fill(rows, found && count > 0 && waveringTable(context, found), found && note(remark));
    refill(
      selector,
      found && count > 0 && button(`Select ${found.count}`, () => selectRows(store, found.wavering)),
    );
    bars.repaint();
    branches.repaint();
  }

  const tools = [perturbation.element, field("Trials", trials.element)];
  const tree = section("support", "Support of the branches", [], branches.element);
  follow(context, [], () => {
    support = null;
    trials.show();
    tree.hidden = !store.scene.isTree;
  });
  return panes(
    "stability",
    null,
    section(
      "jaccard",
      context.forPrint ? "Stability of the clusters" : "Clusters",
      tools,
      bars.element,
      notes,
      answer.notice,
    ),
    tree,
    section("wavering", "Wavering", [selector], rows),
  );
}
