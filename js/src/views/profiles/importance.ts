import { range } from "d3-array";
import { paintTickRow, ticksOf } from "../../draw/axes";
import { h } from "../../draw/dom";
import { formatNumber, formatP } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, Plot } from "../../draw/plot";
import { Scale } from "../../draw/scale";
import { fitted } from "../../draw/text";
import { menuChoice } from "../parts/choice";
import { section } from "../parts/section";
import { Pager } from "./pager";
import { followProfile } from "./shared";
import { layOutRows, paintFootnote, wishForRows } from "./variable-rows";

interface Line {
  name: string;
  test: string;
  statistic: number | null;
  p: number | null;
  role: "descriptive" | "validation";
  /** One or the other: overall, or for one cluster the statistic over its critical value. */
  importance?: number | null;
  reach?: number | null;
}

const BOTTOM = 46;
const MOST_CLUSTERS = 40;
/** A variable that is constant in the cluster reaches infinitely far. */
const ENDLESS = 1e100;

/** How well each variable tells all the clusters apart, or one from the whole table. */
export function importance(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Variable importance", [{ topics: [], paint }]);
  const pager = new Pager(context, "importance", () => plot.repaint());
  const options = () => [
    { value: null, label: "All clusters" },
    ...range(Math.min(store.clustering.count, MOST_CLUSTERS)).map((group) => ({
      value: group + 1,
      label: store.clustering.title(group),
    })),
  ];
  const choice = menuChoice<number | null>(context, "Importance for", {
    options,
    topics: ["cut"],
    changed: () => answer.refresh(),
  });
  const answer = followProfile<{ lines: Line[]; total: number }>(
    context,
    "importance",
    () => plot.repaint(),
    () => ({ cluster: choice.value() }),
  );

  plot.wishes = wishForRows(pager, () => answer.value, BOTTOM);

  function layout() {
    const all = answer.value?.lines ?? [];
    const room = plot.height - BOTTOM;
    const rows = layOutRows(pager, answer.value, { width: plot.width, room, tallest: 34 });
    const reaches = all.map(({ reach }) => reach ?? 0).filter((reach) => Math.abs(reach) < ENDLESS);
    const [min, max] = choice.value() ? [Math.min(-1.2, ...reaches), Math.max(1.2, ...reaches)] : [0, 1];
    return { ...rows, across: new Scale(min, max, rows.left, plot.width - 14) };
  }

  function paint(painter: Painter): void {
    const { theme } = context;
    const { lines, height, across, paintName } = layout();
    if (!lines.length) return;
    const bottom = lines.length * height;
    const ticks = ticksOf(across, 64);
    for (const { value } of ticks) painter.rect(across.pixel(value), 0, 0, bottom, theme.grid);
    paintTickRow(painter, across, ticks, bottom + 9, theme);
    const cluster = choice.value();
    const color = cluster ? store.clustering.color(cluster - 1) : theme.accent;
    lines.forEach((line, row) => {
      const [y, other] = [(row + 0.5) * height, line.role === "validation"];
      paintName(painter, line.name, !other, y, theme);
      const ends = [across.pixel(0), across.clamped(line.reach ?? line.importance ?? 0)];
      const length = Math.abs(ends[1] - ends[0]);
      painter.rect(Math.min(...ends), y - height * 0.32, length, height * 0.64, color, other ? 0.45 : 1);
    });
    for (const x of cluster ? [across.pixel(-1), across.pixel(1)] : [])
      painter.path([x, 0, x, bottom], { stroke: theme.text, dash: [3, 3] });
    const title = cluster ? "Against all rows; it stands out beyond the dashes" : "Importance (1 = the best)";
    const style = { color: theme.text, align: "center" } as const;
    painter.text(fitted(title, across.length), across.from + across.length / 2, bottom + 24, style);
    if (lines.some(({ role }) => role === "validation")) paintFootnote(painter, bottom + 38, theme);
  }

  plot.listen({
    hover(point) {
      const { lines, height } = layout();
      const line = lines[Math.floor(point.y / height)];
      if (!line) return null;
      const endless = line.p === 0 ? "∞" : "–";
      return {
        title: line.name,
        lines: [
          [line.test, line.statistic === null ? endless : formatNumber(line.statistic)],
          [line.role === "descriptive" ? "p (descriptive)" : "p", formatP(line.p)],
        ],
      };
    },
  });

  return section(
    "importance",
    "Variable importance",
    [pager.element, h("span", {}, choice.element)],
    plot.element,
    answer.notice,
  );
}
