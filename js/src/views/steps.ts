/** A small tree, one merge at a time: the matrix, the pair that joins, the update, and the tree so far. */

import { button } from "../draw/controls";
import { fill, h } from "../draw/dom";
import { Oriented } from "../draw/oriented";
import type { Painter } from "../draw/painter";
import { type Context, Plot } from "../draw/plot";
import { clamp } from "../draw/scale";
import { dataTable } from "../draw/table";
import { highlighting } from "../draw/target";
import { rampColor, tint } from "../draw/theme";
import { followAnswer } from "./parts/answer";
import { layOutTree, paintSegment } from "./parts/branches";
import { section, subtitle } from "./parts/section";

interface Stage {
  labels: string[];
  names: string[];
  slots: number[][];
  /** Below the diagonal. */
  cells: string[][];
  pair: [number, number];
  sentence: string;
  /** For each other cluster: the cell, its formula in numbers, and its value. */
  lines: string[][];
}

interface Steps {
  holds: string;
  rule: string;
  stages: Stage[];
}

const MOST_WORKED = 6;

export function steps(context: Context): HTMLElement {
  const { store, chosen } = context;
  const plot: Plot = new Plot(context, "The tree so far", [{ topics: [], paint }]);
  plot.wishes = { height: () => 230 };
  const answer = followAnswer<Steps>(context, { name: "steps", follows: "scene" }, show);
  const last = () => store.scene.n - 1;
  const current = () => clamp(Math.round(Number(chosen.step)) || 1, 1, last());
  const go = (by: number) => () => {
    chosen.step = clamp(current() + by, 1, last());
    show();
  };

  function paint(painter: Painter): void {
    if (!answer.value) return;
    const { theme } = context;
    const { tree } = store.scene;
    const on = new Oriented(painter, false);
    const { leaves, heights, segments } = layOutTree(tree, [40, plot.width - 4], [6, plot.height - 20]);
    for (const { pixel, label } of heights.ticks()) {
      painter.rect(leaves.from, pixel, leaves.length, 0, theme.grid);
      painter.text(label, leaves.from - 5, pixel, { color: theme.muted, size: 10, align: "right" });
    }
    const node = tree.tips + current() - 1;
    for (const segment of segments.filter(({ merge }) => merge <= node).sort((a, b) => a.merge - b.merge))
      paintSegment(
        on,
        segment,
        segment.merge === node ? 2.5 : 1.5,
        segment.merge === node ? theme.accent : theme.muted,
      );
    const { labels, slots } = answer.value.stages[0];
    labels.forEach((label, place) => {
      const [slot] = slots[place];
      const joins = slot >= tree.starts[node] && slot < tree.end(node);
      const size = Math.min(leaves.step * 0.85, 10.5);
      const style = { color: joins ? theme.accent : theme.text, size, bold: joins, align: "center" } as const;
      painter.text(label, leaves.pixel(slot + 0.5), heights.base + 11, style);
    });
  }

  function matrix({ holds, stages }: Steps): HTMLElement {
    const { labels, names, slots, cells, pair } = stages[current() - 1];
    const made = stages[current() - 2]?.pair[0];
    const { diverging } = context.theme;
    const table = {
      corner: holds,
      index: labels.map((label, place) => `${label} ${names[place]}`.trim()),
      headings: labels.slice(0, -1),
      columns: labels.slice(0, -1).map((_, column) => cells.map((row) => row[column] ?? "")),
    };
    return dataTable(holds, table, {
      rowHeading: (label, row) => h("span", highlighting(store, { slots: slots[row] }), label),
      decorate(cell, value, row, column) {
        cell.className = "";
        if (column === pair[0] && row === pair[1]) tint(cell, context.theme.accent);
        else if (value && (row === made || column === made)) tint(cell, rampColor(diverging, 0.58));
      },
    });
  }

  function show(): void {
    const { value } = answer;
    [back.ariaDisabled, on.ariaDisabled] = [String(current() === 1), String(current() === last())];
    fill(count, `Merge ${current()} of ${last()}`);
    fill(table, value && matrix(value));
    const { sentence, lines = [] } = value?.stages[current() - 1] ?? {};
    const worked = lines.map(([cell, sum, result]) => h("p", {}, `${cell} = ${sum} = `, h("b", {}, result)));
    const rest = context.forPrint ? [] : worked.splice(MOST_WORKED);
    const shaded = current() > 1 && " Shaded cells come from the last merge.";
    fill(lead, h("p", {}, h("b", {}, sentence), value && shaded && h("small", {}, shaded)));
    fill(
      workings,
      lines.length > 0 && h("p", {}, `For each other cluster K: ${value?.rule}`),
      ...worked,
      rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), ...rest),
    );
    plot.repaint();
  }

  const [back, on] = [button("‹", go(-1), "Previous merge"), button("›", go(1), "Next merge")];
  const [count, table] = [subtitle(), h("div")];
  const lead = h("div", { class: "cw-workings", "aria-live": "polite" });
  const workings = h("div", { class: "cw-workings" });
  context.look.addEventListener("change", show, { signal: context.signal });
  const body = h(
    "div",
    { class: "cw-steps", "data-columns": store.scene.n <= 9 && "0 1" },
    table,
    plot.element,
  );
  return section("steps", "Step by step", [back, count, on], lead, body, workings, answer.notice);
}
