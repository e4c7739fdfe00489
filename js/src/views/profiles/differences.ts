import { range } from "d3-array";
import { format } from "d3-format";
import { paintColorBar } from "../../draw/axes";
import { formatBriefly, formatMean, formatSigned } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import type { Target, TipLine } from "../../draw/target";
import { BADGE_SIZE, paintBadge, textWidth } from "../../draw/text";
import { inkOn } from "../../draw/theme";
import { menuChoice } from "../parts/choice";
import { section } from "../parts/section";
import { Pager } from "./pager";
import { chosenVariables, diverging, followProfile } from "./shared";
import { layOutRows, paintFootnote, wishForRows } from "./variable-rows";

interface Line {
  name: string;
  isShare: boolean;
  clustered: boolean;
  overall: number | null;
  means: (number | null)[];
  differences: (number | null)[];
}

const TOP = 24;
const BOTTOM = 34;
const OVERALL = 58;
const NUMBERED_CELL = 30;
/** The difference, in standard deviations, that gets the strongest colour. */
const REACH = 2;
const WRITTEN = [
  { value: "means", label: "Means" },
  { value: "differences", label: "Differences" },
];

/** Variables by clusters, coloured by how far the cluster's mean lies from the overall one. */
export function differences(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Cluster profiles", [{ topics: [], paint }]);
  const repaint = () => plot.repaint();
  const pager = new Pager(context, "differences", repaint);
  const answer = followProfile<{ lines: Line[]; total: number }>(
    context,
    "differences",
    () => {
      // With many clusters it takes a line of its own, so that the cells still hold their numbers.
      if (answer.value)
        element.style.minWidth = `min(100%, ${200 + OVERALL + NUMBERED_CELL * store.clustering.count}px)`;
      repaint();
    },
    chosenVariables(context),
  );
  const written = menuChoice(context, "Numbers in the cells", { options: WRITTEN, changed: repaint });

  const width = () => 200 + OVERALL + 1.4 * NUMBERED_CELL * store.clustering.count;
  plot.wishes = { width, ...wishForRows(pager, () => answer.value, TOP + BOTTOM) };

  function layout() {
    const room = plot.height - TOP - BOTTOM;
    const rows = layOutRows(pager, answer.value, { width: plot.width, room, tallest: 40 });
    const k = rows.lines[0]?.means.length ?? 0;
    return { ...rows, k, width: Math.min((plot.width - rows.left - OVERALL - 4) / k, 120) };
  }

  function paint(painter: Painter): void {
    const { theme } = context;
    const { clustering } = store;
    const { lines, k, left, width, height, paintName } = layout();
    if (!lines.length) return;
    const right = left + k * width;
    const muted = { color: theme.muted, align: "center" } as const;
    const allFit = range(k).every(
      (group) => textWidth(clustering.givenName(group) ?? "") <= width - BADGE_SIZE - 8,
    );
    for (let group = 0; group < k; group++) {
      const x = left + (group + 0.5) * width;
      const given = clustering.givenName(group) ?? "";
      // The header of the explorer, and the key of a figure, have those that do not fit.
      const name = allFit ? given : "";
      const at = x - (name ? textWidth(name) + 3 : 0) / 2;
      if (name) painter.text(name, at + BADGE_SIZE / 2 + 3, 11, { color: theme.text });
      if (width >= BADGE_SIZE - 2)
        paintBadge(painter, at, 11, clustering.name(group), clustering.color(group), theme);
      else painter.rect(x - width / 2, 12, width - 1, 8, clustering.color(group));
    }
    painter.text("All", right + OVERALL / 2, 11, muted);
    const labels = ({ means, differences, isShare }: Line, brief: boolean) =>
      differences.map((difference, group) => {
        const mean = means[group];
        if (difference === null || mean === null) return "–";
        if (written.value() === "differences")
          return brief ? format(".1f")(difference) : formatSigned(difference);
        if (!brief || isShare) return formatMean(mean, isShare);
        return Math.abs(mean) < 1 && means.some((other) => Math.abs(other ?? 0) >= 1)
          ? format(".1~f")(mean)
          : formatBriefly(mean, 2);
      });
    const size = width < 40 ? 9.5 : undefined;
    const fit = (texts: string[]) => texts.every((text) => textWidth(text, { size }) < width - 3);
    lines.forEach((line, row) => {
      const y = TOP + (row + 0.5) * height;
      paintName(painter, line.name, line.clustered, y, theme);
      const texts = [labels(line, false), labels(line, true)].find(fit);
      line.differences.forEach((difference, group) => {
        const color = diverging(theme, (difference ?? 0) / REACH);
        const x = left + group * width;
        if (difference !== null) painter.rect(x, y - height / 2, width - 1, height - 1, color);
        if (texts)
          painter.text(texts[group], x + width / 2, y, { size, color: inkOn(color), align: "center" });
      });
      const overall = formatMean(line.overall, line.isShare);
      painter.text(
        textWidth(overall) <= OVERALL ? overall : formatBriefly(line.overall as number, 3),
        right + OVERALL / 2,
        y,
        muted,
      );
    });
    const y = TOP + lines.length * height + 8;
    const note = lines.some(({ clustered }) => !clustered);
    if (note) paintFootnote(painter, y + 4, theme);
    const [from, to] = [note ? 100 : 0, Math.min(Math.max(right + 6, 380), plot.width - 4)];
    const bar = { x: from, y, width: to - from, height: 0 };
    paintColorBar(painter, bar, "SDs from the mean", theme.diverging, [-REACH, REACH], theme);
  }

  function hover({ x, y }: Point): Target | null {
    const { lines, k, left, width, height } = layout();
    const [line, group] = [lines[Math.floor((y - TOP) / height)], Math.floor((x - left) / width)];
    if (!line || group < 0 || group >= k) return null;
    const difference = line.differences[group];
    const facts: TipLine[] = [
      [store.clustering.title(group), formatMean(line.means[group], line.isShare, 4)],
      ["All clusters", formatMean(line.overall, line.isShare, 4)],
      ["Difference", difference === null ? "–" : `${formatSigned(difference)} SD`],
    ];
    return { group, title: line.name, lines: facts };
  }
  plot.listen({ hover, click: "select" });

  const tools = [pager.element, written.element];
  const element: HTMLElement = section("differences", "Cluster profiles", tools, plot.element, answer.notice);
  return element;
}
