import { type Extent, extentAround } from "./broken-scale";
import { formatCount, formatNumber } from "./format";
import { Oriented } from "./oriented";
import type { Painter } from "./painter";
import type { Scale } from "./scale";
import type { TipLine } from "./target";
import type { Theme } from "./theme";

/** As `BoxSummary.plain` in `engine/boxes.py` sends it. */
export interface BoxSummary {
  low: number;
  q1: number;
  median: number;
  q3: number;
  high: number;
  /** The values beyond the whiskers, thinned if there are many, and the id of each. */
  outliers: number[];
  ids: number[];
  outlierCount: number;
}

interface BoxPlace {
  scale: Scale;
  /** The pixel of the box's middle line, across the scale. */
  at: number;
  thickness: number;
  /** Whether values run along x. */
  horizontal: boolean;
}

export function paintBox(painter: Painter, box: BoxSummary, place: BoxPlace, color: string, theme: Theme) {
  const { scale, at, thickness, horizontal } = place;
  const draw = new Oriented(painter, horizontal);
  const [from, to] = [at - thickness / 2, at + thickness / 2];
  const span = (a: number, b: number) => [scale.pixel(a), scale.pixel(b)].sort((x, y) => x - y);
  const [start, end] = span(box.q1, box.q3);
  draw.rect(from, to, start, end, color, 0.3);
  for (const edge of [from, to]) draw.rect(edge, edge, start, end, color);
  for (const [quartile, tip] of [
    [box.q1, box.low],
    [box.q3, box.high],
  ]) {
    const [near, far] = span(quartile, tip);
    draw.rect(from, to, scale.pixel(quartile), scale.pixel(quartile), color);
    draw.rect(at, at, near, far, color);
    draw.rect(at - thickness / 4, at + thickness / 4, scale.pixel(tip), scale.pixel(tip), color);
  }
  const median = scale.pixel(box.median);
  draw.rect(from, to, median - 1, median + 1, theme.text);
  for (const value of box.outliers)
    painter.circle(...draw.xy(at, scale.pixel(value)), 2.2, { stroke: color, width: 1.1 });
}

/** What one axis must hold for these boxes. Those that are `few` rows may lie beyond a break themselves. */
export function boxExtent(boxes: BoxSummary[], few: BoxSummary[] = []): Extent {
  const ends = boxes.flatMap(({ low, high }) => [low, high]);
  const rest = [...boxes, ...few].flatMap(({ low, high, outliers }) => [low, high, ...outliers]);
  return extentAround(
    [Math.min(...ends), Math.max(...ends)],
    rest.sort((a, b) => a - b),
  );
}

/** The position in `outliers` of the one drawn nearest to a pixel along the scale; -1 if none is close. */
export function outlierAt(box: BoxSummary, scale: Scale, pixel: number): number {
  const gaps = box.outliers.map((value) => Math.abs(scale.pixel(value) - pixel));
  return gaps.indexOf(Math.min(...gaps, 6));
}

/** Lines for a tooltip. */
export function describeBox(box: BoxSummary): TipLine[] {
  const range = (from: number, to: number) => `${formatNumber(from)} to ${formatNumber(to)}`;
  return [
    ["Median", formatNumber(box.median)],
    ["Middle half", range(box.q1, box.q3)],
    ["Whiskers", range(box.low, box.high)],
    ["Beyond them", formatCount(box.outlierCount)],
  ];
}
