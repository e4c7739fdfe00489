import { paintBreaks } from "../../draw/axes";
import { type BoxSummary, boxExtent, describeBox, outlierAt, paintBox } from "../../draw/box-plot";
import { BrokenScale } from "../../draw/broken-scale";
import { button } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { counted, formatBriefly, formatNumber } from "../../draw/format";
import { longestOf, roomForNames, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { type Context, follow, Plot, type Point } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import { dataTable, type Table } from "../../draw/table";
import type { Target, TipLine } from "../../draw/target";
import { textWidth } from "../../draw/text";
import { followAnswer } from "../parts/answer";
import { panes, section, someOf, subtitle } from "../parts/section";
import { excludeRows } from "./leaving-out";

interface Distributions {
  summary: Table;
  /** An outlier's id is its row's position in the table. `values` go by slot, unless they are too many. */
  boxes: { name: string; box: BoxSummary; rowNames: string[]; values: Float64Array | null }[];
  of: number;
  excluded: Int32Array;
}

const [LEAST_ROW, MOST_ROW] = [24, 56];
const END_LABEL = 52;
const MOST_MARKED = 200;

/** A box plot for each variable on its own scale, with the selected rows marked, beside a table of numbers. */
export function distributions(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Box plots", [
    { topics: [], paint },
    { topics: ["cut", "selection", "hover"], paint: paintRows },
  ]);
  const answer = followAnswer<Distributions>(context, { name: "distributions", follows: "scene" }, update);
  const ofRows = () => store.scene.payload.noun === "row";

  function layout() {
    const boxes = answer.value?.boxes ?? [];
    const names = boxes.map(({ name }) => name);
    const gutter = Math.min(longestOf(names) + 8, roomForNames(plot.width / 3));
    const step = clamp(plot.height / boxes.length, LEAST_ROW, MOST_ROW);
    const rows = boxes.map((entry, i) => ({
      ...entry,
      scale: BrokenScale.over(boxExtent([entry.box]), [gutter + END_LABEL, plot.width - END_LABEL]),
      at: (i + 0.5) * step,
      thickness: Math.min(step * 0.55, 20),
      horizontal: true,
    }));
    return { rows, short: shortener(names, gutter - 6), step };
  }

  const heightAt = (step: number) => () => step * Math.max(answer.value?.boxes.length ?? 0, 2);
  plot.wishes = { least: heightAt(LEAST_ROW), height: heightAt(32) };

  function paint(painter: Painter): void {
    const { theme } = context;
    const { rows, short } = layout();
    const style = { color: theme.muted, size: 10 };
    const end = (value: number) => {
      const text = formatNumber(value);
      return textWidth(text, style) < END_LABEL - 8 ? text : formatBriefly(value, 3);
    };
    for (const row of rows) {
      const { scale, at } = row;
      painter.text(short(row.name), 4, at, { color: theme.text, whole: row.name });
      painter.rect(scale.from, at, scale.length, 0, theme.grid);
      painter.text(end(scale.min), scale.from - 7, at, { ...style, align: "right" });
      painter.text(end(scale.max), scale.to + 7, at, style);
      paintBreaks(painter, scale, true, [at - 6, at + 6], theme);
      paintBox(painter, row.box, row, theme.line, theme);
    }
    if (answer.value && !rows.length)
      painter.text("No variable is numeric.", plot.width / 2, 40, { color: theme.muted, align: "center" });
  }

  function paintRows(painter: Painter): void {
    const { theme } = context;
    const { grouping, selection, hover, scene } = store;
    const mark = (slots: Iterable<number>, radius: number, stroke: string) => {
      for (const { values, box, scale, at } of ofRows() ? layout().rows : []) {
        for (const slot of slots) {
          const value = values ? values[slot] : box.outliers[box.ids.indexOf(scene.payload.ids[slot])];
          const fill = grouping.color(grouping.groups[slot]);
          if (Number.isFinite(value)) painter.circle(scale.pixel(value), at, radius, { fill, stroke });
        }
      }
    };
    if (selection) mark(selection.slots.subarray(0, MOST_MARKED), 3.5, theme.background);
    if (hover) mark(hover.slots, hover.leaves ? 3 : 5, theme.text);
  }

  function hover({ x, y }: Point): Target | null {
    const { rows, step } = layout();
    const row = rows[Math.floor(y / step)];
    if (!row) return null;
    const { name, box, rowNames, scale } = row;
    const outlier = outlierAt(box, scale, x);
    if (outlier < 0) return { title: name, lines: describeBox(box) };
    const slot = ofRows() ? store.scene.slotOf(box.ids[outlier]) : null;
    const lines: TipLine[] = [[name, formatNumber(box.outliers[outlier], 5)]];
    return { slots: slot === null ? [] : [slot], title: rowNames[outlier], lines };
  }
  plot.listen({ hover, click: "select" });

  const leaveOut = button("", () => {
    const chosen = Array.from(store.selection?.slots ?? [], (slot) => store.scene.payload.ids[slot]);
    excludeRows(store, [...(answer.value?.excluded ?? []), ...chosen]);
  });
  const [hint, some] = [h("span"), subtitle()];
  function showSelection(): void {
    // In a sample, a selected branch has rows that the browser cannot name.
    const { slots = [], rows = slots.length } = store.selection ?? {};
    const count = answer.value && ofRows() && rows === slots.length ? rows : 0;
    leaveOut.hidden = !count;
    leaveOut.textContent = `Leave out ${counted(count, "selected row")}`;
    fill(hint, !count && ofRows() && "Click an outlier to select it");
  }

  const numbers = h("div", { class: "cw-fill" });
  function update(): void {
    const found = answer.value;
    plot.element.style.minHeight = `${LEAST_ROW * (found?.boxes.length ?? 0)}px`;
    fill(numbers, found && dataTable("Summary of each variable", found.summary));
    fill(some, found && someOf(found.summary.index.length, found.of));
    showSelection();
    plot.repaint();
  }
  follow(context, ["selection"], showSelection);
  const scroller = h("div", { class: "cw-fill cw-scroll", tabindex: 0 }, plot.element);
  return panes(
    "distributions",
    answer.notice,
    section("boxes", "Box plots", [hint, leaveOut], scroller),
    section("summary", "Summary", [some], numbers),
  );
}
