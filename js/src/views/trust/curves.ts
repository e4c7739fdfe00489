/** A small chart of each index by k, with its choice marked. */

import { CountAxis, paintTickRow } from "../../draw/axes";
import { formatNumber } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { Scale } from "../../draw/scale";
import type { Target, TipLine } from "../../draw/target";
import type { Structure } from "../parts/structure";

interface Curve {
  name: string;
  title: string;
  values: Float64Array;
  critical: Float64Array | null;
  rule: string;
  /** Its vote. Without one, `reason` says why, unless the index never votes. */
  k: number | null;
  reason: string | null;
}

export interface Vote {
  structure: Structure;
  /** A linkage that fits clearly better. */
  better: { label: string; reason: string } | null;
  /** The smallest k tried; arrays start there. */
  first: number;
  votes: Int32Array;
  winner: number | null;
  summary: string;
  notes: string[];
  curves: Curve[];
}

const LEAST_WIDTH = 140;
const CELL_HEIGHT = 82;

export function curvesPlot(context: Context, current: () => Vote | null): Plot {
  const { store } = context;
  const plot: Plot = new Plot(context, "Each index by number of clusters", [{ topics: ["cut"], paint }]);
  const columns = () => Math.max(Math.floor(plot.width / LEAST_WIDTH), 1);

  const height = () => Math.ceil((current()?.curves.length ?? 0) / columns()) * CELL_HEIGHT;
  plot.wishes = { least: height, height };

  function cell({ first, votes }: Vote, place: number) {
    const width = plot.width / columns();
    const [left, top] = [(place % columns()) * width, Math.floor(place / columns()) * CELL_HEIGHT];
    return { top, ks: new CountAxis(first, first + votes.length - 1, [left + 4, left + width - 12]) };
  }

  function paintCurve(painter: Painter, found: Vote, place: number): void {
    const { theme } = context;
    const { name, values, critical, k, reason } = found.curves[place];
    const { top, ks } = cell(found, place);
    const across = ks.scale;
    const [head, foot] = [top + 17, top + CELL_HEIGHT - 20];
    const wins = k !== null && k === found.winner;
    const said = k !== null ? `k = ${k}` : reason ? "abstains" : "no vote";
    const color = wins ? theme.accent : k !== null ? theme.text : theme.muted;
    painter.text(name, across.from, top + 8, { color: theme.text, bold: true });
    painter.text(said, across.to, top + 8, { color, size: 10, align: "right", bold: wins });
    painter.rect(across.from, head, across.length, foot - head, theme.grid, 0.35);
    if (store.isStraight) ks.shade(painter, store.k, [head, foot], theme, 0.13);
    const every = Math.ceil(20 / across.step);
    const ticks = ks.ticks.filter((_, i) => i % every === 0);
    paintTickRow(painter, across, ticks, foot + 7, theme);

    const present = [...values, ...(critical ?? [])].filter(Number.isFinite);
    const up = new Scale(Math.min(...present), Math.max(...present), foot - 5, head + 5);
    const points = (series: Float64Array) =>
      Array.from(series, (value, i) => [
        across.pixel(ks.first + i),
        Number.isFinite(value) ? up.pixel(value) : NaN,
      ]);
    if (critical && values.some(Number.isFinite))
      painter.path(points(critical).flat(), { stroke: theme.warning, dash: [3, 2] });
    painter.path(points(values).flat(), { stroke: theme.line, width: 1.2 });
    points(values).forEach(([x, y], i) => {
      if (Number.isNaN(y)) return;
      if (ks.first + i === k) painter.circle(x, y, 3.8, { fill: color, stroke: theme.background });
      else if (across.step > 5) painter.circle(x, y, 1.6, { fill: theme.line });
    });
  }

  function paint(painter: Painter): void {
    const found = current();
    if (!found) return;
    plot.element.style.minHeight = `${height()}px`;
    for (const place of found.curves.keys()) paintCurve(painter, found, place);
  }

  function target({ x, y }: Point): (Target & { k: number }) | null {
    const found = current();
    const place = Math.floor(y / CELL_HEIGHT) * columns() + Math.floor((x * columns()) / plot.width);
    if (!found?.curves[place]) return null;
    const k = cell(found, place).ks.nearest(x);
    const [curve, at] = [found.curves[place], k - found.first];
    const lines: TipLine[] = [[`At k = ${k}`, formatNumber(curve.values[at], 4)]];
    if (curve.critical) lines.push(["Critical value", formatNumber(curve.critical[at], 4)]);
    lines.push(["Rule", curve.rule]);
    if (curve.reason) lines.push(["Abstains", curve.reason]);
    return { k, title: curve.title, lines };
  }

  plot.listen({
    hover: target,
    click(point) {
      const found = target(point);
      if (found) store.cut(found.k);
    },
  });
  return plot;
}
