import { paintColorBar } from "../../draw/axes";
import { fill, h } from "../../draw/dom";
import { formatCount, formatFixed, formatNumber, formatP } from "../../draw/format";
import { longestOf, roomForNames, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { type Context, Plot } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import { dataTable } from "../../draw/table";
import { rampColor } from "../../draw/theme";
import { followAnswer } from "../parts/answer";
import { panes, section, someOf, subtitle } from "../parts/section";
import { leaveColumnOut } from "./leaving-out";

/** Square matrices, row after row, with the variables in cluster order. */
interface Correlations {
  names: string[];
  columns: number[];
  of: number;
  r: Float64Array;
  p: Float64Array;
  counts: Float64Array;
  msa: Float64Array | null;
  vif: Float64Array | null;
  kmo?: number | null;
  word?: string;
  bartlett?: [chiSquare: number, df: number, p: number];
  refusal?: string;
}

const LEVELS = [0.05, 0.01, 0.001];
const [LOW_KMO, HIGH_VIF] = [0.5, 10];
const NUMBERED_CELL = 25;
const LEGEND = 30;

const short = (r: number) => formatFixed(r).replace("0.", ".");

export function correlogram(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Correlogram", [{ topics: [], paint }]);
  const answer = followAnswer<Correlations>(context, { name: "correlogram", follows: "scene" }, update);

  function layout({ names }: Correlations) {
    const longest = longestOf(names) + 8;
    const gutter = Math.min(longest, roomForNames(Math.min(plot.width / 4, 130)));
    const top = Math.min(longest * (names.length > 20 ? 1 : 0.75) + 8, roomForNames(76));
    const cell = Math.min(
      (plot.width - gutter - top * 0.7) / names.length,
      (plot.height - top - LEGEND - 6) / names.length,
      64,
    );
    const spare = plot.width - gutter - top * 0.7 - cell * names.length;
    return { left: gutter + spare / 2, top, cell, gutter };
  }

  const side = () =>
    (answer.value?.names.length ?? 0) * (answer.value && answer.value.names.length > 24 ? 12 : 30);
  plot.wishes = { width: () => side() + 200, height: (width) => clamp(side() + 140, 300, width - 60) };

  function paint(painter: Painter): void {
    if (!answer.value) return;
    const { theme } = context;
    const { names, r, p } = answer.value;
    const { left, top, cell, gutter } = layout(answer.value);
    const side = cell * names.length;
    const numbered = cell >= NUMBERED_CELL;
    const style = { color: theme.text, size: Math.min(cell, 10.5) };
    const slanted = { ...style, rotate: cell < 15 ? -90 : -45 };
    const beside = shortener(names, gutter - 6, style);
    const above = shortener(names, (top - 9) * (cell < 15 ? 1 : 1.38), style);
    for (let line = 0; line <= names.length && cell >= 12; line++) {
      painter.rect(left, top + line * cell, side, 0, theme.grid);
      painter.rect(left + line * cell, top, 0, side, theme.grid);
    }
    names.forEach((name, row) => {
      const y = top + (row + 0.5) * cell;
      if (cell >= 7) {
        painter.text(beside(name), left - 5, y, { ...style, align: "right", whole: name });
        painter.text(above(name), left + (row + 0.5) * cell, top - 6, { ...slanted, whole: name });
      }
      for (const column of names.keys()) {
        const [value, chance] = [r[row * names.length + column], p[row * names.length + column]];
        const x = left + (column + 0.5) * cell;
        const stars = LEVELS.filter((level) => chance < level).length;
        if (Number.isNaN(value)) continue;
        if (row === column) painter.rect(x - cell / 2, y - cell / 2, cell, cell, theme.grid);
        else if (numbered && row > column) {
          const ink = { color: stars ? theme.text : theme.muted, align: "center" } as const;
          painter.text(short(value), x, y - 1, { ...ink, size: Math.min(cell * 0.34, 11.5) });
          painter.text("*".repeat(stars), x, y + 10, { ...ink, size: 9.5 });
        } else {
          const color = rampColor(theme.diverging, (value + 1) / 2);
          const radius = 0.44 * cell * Math.sqrt(Math.abs(value));
          if (cell < 12) {
            if (stars || row > column) painter.rect(x - cell / 2, y - cell / 2, cell, cell, color);
          } else painter.circle(x, y, radius, stars ? { fill: color } : { stroke: theme.line });
        }
      }
    });
    const key = numbered ? "* p < .05, ** .01, *** .001; hollow: p ≥ .05" : "Hollow: p ≥ .05";
    const area = { x: 4, y: top + side + 10, width: Math.min(left + side + 6, plot.width - 8), height: 0 };
    paintColorBar(
      painter,
      area,
      cell < 12 ? "Blank above the diagonal: p ≥ .05" : key,
      theme.diverging,
      [-1, 1],
      theme,
    );
  }

  plot.listen({
    hover(point) {
      if (!answer.value) return null;
      const { names, r, p, counts } = answer.value;
      const { left, top, cell } = layout(answer.value);
      const [row, column] = [point.y - top, point.x - left].map((at) => Math.floor(at / cell));
      if (row === column || !(row in names && column in names)) return null;
      const at = row * names.length + column;
      return {
        title: `${names[row]} and ${names[column]}`,
        lines: [
          ["r", Number.isNaN(r[at]) ? "undefined" : formatFixed(r[at], 3)],
          ["p", Number.isNaN(p[at]) ? "undefined" : formatP(p[at])],
          ["Rows", formatCount(counts[at])],
        ],
      };
    },
  });

  function verdicts({ kmo, word, bartlett, refusal }: Correlations): HTMLElement[] {
    if (!bartlett) return [h("p", {}, refusal)];
    const [chiSquare, df, p] = bartlett;
    const test = `χ² = ${formatNumber(chiSquare, 4)} on ${formatCount(df)} df, p ${p < 0.001 ? "" : "= "}${formatP(p)}`;
    const meaning = p < 0.05 ? "The variables are correlated." : "The variables may well be uncorrelated.";
    const overall = h("b", { "data-stat": "kmo", "data-value": kmo ?? undefined }, `KMO ${kmo?.toFixed(2)}`);
    return [
      ...(typeof kmo === "number" ? [h("p", {}, overall, `: ${word} for summarising by components.`)] : []),
      h("p", {}, h("b", {}, "Bartlett’s test"), `: ${test}. ${meaning}`),
    ];
  }

  function byVariable({ names, columns, msa, vif }: Correlations): HTMLElement | null {
    if (!msa || !vif) return null;
    const table = {
      corner: "",
      index: names,
      headings: ["KMO", "VIF", ""],
      columns: [[...msa], [...vif], names],
    };
    return dataTable("KMO and VIF of each variable", table, {
      decorate(cell, value, row, column) {
        if (typeof value !== "number") return fill(cell, leaveColumnOut(store, columns[row], "Leave out"));
        cell.textContent = value === Infinity ? "∞" : formatFixed(value);
        cell.classList.toggle("cw-doubtful", column ? value > HIGH_VIF : value < LOW_KMO);
      },
    });
  }

  const [some, adequacy] = [subtitle(), h("div", { class: "cw-fill cw-adequacy" })];
  function update(): void {
    const found = answer.value;
    fill(some, found && (someOf(found.names.length, found.of) || "Pearson’s r, in cluster order"));
    fill(adequacy, ...(found ? [...verdicts(found), byVariable(found)] : []));
    if (found) element.style.setProperty("--cw-pane", `${clamp(150 + 27 * found.names.length, 340, 580)}px`);
    plot.repaint();
  }
  const element = panes(
    "correlations",
    answer.notice,
    section("correlogram", "Correlogram", [some], plot.element),
    section("adequacy", "Sampling adequacy", [], adequacy),
  );
  return element;
}
