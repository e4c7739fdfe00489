import { range } from "d3-array";
import type { Span } from "../model/store";
import { Bitmap } from "./bitmap";
import { BrokenScale } from "./broken-scale";
import { formatBriefly, roundTicks, type Tick } from "./format";
import { shortener } from "./names";
import type { Box, Painter } from "./painter";
import { clamp, Scale } from "./scale";
import { fitted, textWidth } from "./text";
import { ramp, type Theme } from "./theme";

function plainTicks({ min, max, length }: Scale, spacing: number, isWhole = false): Tick[] {
  return roundTicks(min, max, Math.min(Math.max(length / spacing, 2), isWhole ? max - min : Infinity));
}

function brokenTicks(scale: BrokenScale, spacing: number): Tick[] {
  const far = scale.breaks.map(({ farthest }) => ({ value: farthest, label: formatBriefly(farthest, 2) }));
  const isClear = (tick: Tick) =>
    far.every(({ value }) => Math.abs(scale.pixel(value) - scale.pixel(tick.value)) > spacing / 2.5);
  return [...plainTicks(scale.bulk, spacing, scale.isWhole).filter(isClear), ...far].sort(
    (a, b) => a.value - b.value,
  );
}

/** A zigzag across each break of a scale, between two pixels of the other direction. */
export function paintBreaks(
  painter: Painter,
  scale: Scale,
  isAcross: boolean,
  [from, to]: Span,
  theme: Theme,
): void {
  for (const { pixel } of scale instanceof BrokenScale ? scale.breaks : []) {
    const zigzag = range(from, to + 1, 3).flatMap((at, i) => {
      const beside = pixel + (i % 2 ? 1.5 : -1.5);
      return isAcross ? [beside, at] : [at, beside];
    });
    painter.path(zigzag, { stroke: theme.background, width: 4 });
    painter.path(zigzag, { stroke: theme.muted });
  }
}

/** Ticks for a scale: round numbers about `spacing` pixels apart, or the categories behind its codes. */
export function ticksOf(scale: Scale, spacing: number, levels?: string[] | null): Tick[] {
  if (!levels) return scale instanceof BrokenScale ? brokenTicks(scale, spacing) : plainTicks(scale, spacing);
  const every = Math.ceil(13 / Math.abs(scale.step || 13));
  return levels
    .map((label, i) => ({ value: i + 1, label }))
    .filter(({ value }, i) => i % every === 0 && value >= scale.min && value <= scale.max);
}

/** Labels in a row at height y; one that would touch its neighbour is left out. */
export function paintTickRow(painter: Painter, scale: Scale, ticks: Tick[], y: number, theme: Theme): void {
  let free = -Infinity;
  for (const { value, label } of ticks) {
    const [x, half] = [scale.pixel(value), textWidth(label, { size: 10 }) / 2];
    if (x - half < free) continue;
    painter.text(label, x, y, { color: theme.muted, size: 10, align: "center" });
    free = x + half + 5;
  }
}

interface Axis {
  scale: Scale;
  title: string;
  ticks?: Tick[];
  grid?: boolean;
  /** Where a vertical title stands, if not at the plot's edge. */
  titleAt?: number;
  /** The room for each label of a horizontal axis, if they are to be slanted. */
  slanted?: number;
}

/** An axis of whole numbers, such as k, each in a band of its own. */
export class CountAxis implements Axis {
  readonly scale: Scale;
  readonly ticks: Tick[];
  readonly grid = false;

  constructor(
    readonly first: number,
    readonly last: number,
    [from, to]: Span,
    readonly title = "Number of clusters",
    margin = 0.5,
  ) {
    this.scale = new Scale(first - margin, last + margin, from, to);
    this.ticks = range(first, last + 1).map((value) => ({ value, label: String(value) }));
  }

  nearest(pixel: number): number {
    return clamp(Math.round(this.scale.value(pixel)), this.first, this.last);
  }

  /** Shades a number's band between two heights, if it is on the axis. */
  shade(painter: Painter, value: number, [top, bottom]: Span, theme: Theme, alpha: number): void {
    const { scale } = this;
    if (value > scale.min && value < scale.max)
      painter.rect(scale.pixel(value - 0.5), top, scale.step, bottom - top, theme.accent, alpha);
  }
}

export const AXIS_LEFT = 46;
export const AXIS_BOTTOM = 34;

/** Grid, tick labels and titles around the area that two scales span. */
export function paintAxes(painter: Painter, x: Axis, y: Axis, theme: Theme): void {
  const [left, bottom] = [x.scale.from, y.scale.from];
  const xTicks = x.ticks ?? ticksOf(x.scale, 64);
  for (const { value } of x.grid === false ? [] : xTicks)
    painter.rect(x.scale.pixel(value), y.scale.to, 0, y.scale.length, theme.grid);
  const small = { color: theme.muted, size: 10, align: "right" } as const;
  const labelsOf = (ticks: Tick[]) => ticks.map(({ label }) => label);
  if (x.slanted) {
    const short = shortener(labelsOf(xTicks), x.slanted, small);
    for (const { value, label } of xTicks)
      painter.text(short(label), x.scale.pixel(value) + 2, bottom + 6, {
        ...small,
        rotate: -45,
        whole: label,
      });
  } else paintTickRow(painter, x.scale, xTicks, bottom + 10, theme);
  const yTicks = y.ticks ?? ticksOf(y.scale, 48);
  const short = shortener(labelsOf(yTicks), left - (y.titleAt ?? 7) - 8, small);
  for (const { value, label } of yTicks) {
    painter.rect(left, y.scale.pixel(value), x.scale.length, 0, theme.grid);
    painter.text(short(label), left - 4, y.scale.pixel(value), { ...small, whole: label });
  }
  paintBreaks(painter, x.scale, true, [y.scale.to, bottom], theme);
  paintBreaks(painter, y.scale, false, [left, x.scale.to], theme);
  const style = { color: theme.text, align: "center" } as const;
  const below = bottom + 25 + (x.slanted ?? 0) * Math.SQRT1_2;
  painter.text(fitted(x.title, x.scale.length), left + x.scale.length / 2, below, {
    ...style,
    whole: x.title,
  });
  painter.text(fitted(y.title, y.scale.length), y.titleAt ?? 7, bottom - y.scale.length / 2, {
    ...style,
    rotate: -90,
    whole: y.title,
  });
}

/** A title and a colour bar in one line, with ticks beneath. An end is pointed if the cells go beyond it. */
export function paintColorBar(
  painter: Painter,
  area: Box,
  title: string,
  stops: string[],
  [min, max]: [number, number],
  theme: Theme,
  [least = min, greatest = max]: (number | undefined)[] = [],
): void {
  const width = Math.min(150, area.width * 0.5);
  const bar = { x: area.x + area.width - width - 6, y: area.y, width, height: 8 };
  const colors = new Bitmap(256, 1).write((pixels) => pixels.set(ramp(stops)));
  painter.rect(bar.x - 1, bar.y - 1, bar.width + 2, bar.height + 2, theme.grid);
  painter.image(colors, bar);
  const slack = (max - min) / 256;
  const point = (x: number, tip: number, fill: string) =>
    painter.path([x, bar.y, x + tip, bar.y + 4, x, bar.y + 8], { fill, closed: true });
  if (least < min - slack) point(bar.x - 1, -5, stops[0]);
  if (greatest > max + slack) point(bar.x + width + 1, 5, stops[stops.length - 1]);
  const scale = new Scale(min, max, bar.x, bar.x + width);
  paintTickRow(painter, scale, ticksOf(scale, 36), bar.y + 17, theme);
  painter.text(fitted(title, area.width - width - 18), bar.x - 10, bar.y + 4, {
    color: theme.text,
    align: "right",
  });
}
