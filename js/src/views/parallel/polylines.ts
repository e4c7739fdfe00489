/** What parallel coordinates and curves share: a line for each row, and a bold one for each cluster. */

import type { Painter } from "../../draw/painter";
import type { Context, Point } from "../../draw/plot";
import type { RowMarks } from "../../draw/row-layer";
import { clamp } from "../../draw/scale";
import { BADGE_SIZE, paintBadge } from "../../draw/text";
import type { Span, Store } from "../../model/store";

type PointsOf = (slot: number) => number[];

/** `ys` holds every slot's pixel at each of `xs`. */
export function polylines(
  { store, forPrint }: Context,
  xs: number[],
  ys: Float64Array[],
  width: number,
  height: number,
) {
  const pointsOf: PointsOf = (slot) => xs.flatMap((x, i) => [x, ys[i][slot]]);
  const marks: RowMarks = {
    width,
    height,
    mostShapes: forPrint ? 600 : Math.min(200, 6000 / xs.length),
    shape(painter, slot, stroke, alpha, rows) {
      const strength = rows < store.scene.slots ? 0.8 : clamp(2.6 / Math.sqrt(rows), 0.25, 0.7);
      painter.path(pointsOf(slot), { stroke, alpha: alpha * strength });
    },
    trace(density, slot) {
      for (let i = 1; i < xs.length; i++) density.line(slot, xs[i - 1], ys[i - 1][slot], xs[i], ys[i][slot]);
    },
    ink: (rows) => [clamp(4 / Math.sqrt(rows), 0.06, 0.3), Math.max(rows / 8, 8)],
  };
  return { pointsOf, marks };
}

/** Positions as near as possible to the wanted ones, a badge's size apart, between two ends. */
function spaced(wanted: number[], top: number, bottom: number): number[] {
  const order = [...wanted.keys()].sort((a, b) => wanted[a] - wanted[b]);
  const placed = [...wanted];
  let free = top;
  for (const i of order) {
    placed[i] = Math.max(placed[i], free);
    free = placed[i] + BADGE_SIZE;
  }
  free = bottom;
  for (const i of order.reverse()) {
    placed[i] = Math.min(placed[i], free);
    free = placed[i] - BADGE_SIZE;
  }
  return placed;
}

/** One line a group, with its cluster's number at the right end. */
export function paintMeans(
  painter: Painter,
  { store, theme }: Context,
  lines: number[][],
  [top, bottom]: Span,
): void {
  const { grouping, clustering, selection } = store;
  const width = grouping.count > 10 ? 1.75 : 2.5;
  lines.forEach((points, group) => {
    const casing = width + (store.scene.slots > 200 ? 3 : 2);
    painter.path(points, { stroke: theme.background, width: casing, alpha: selection ? 0.2 : 0.85 });
    painter.path(points, { stroke: grouping.color(group), width, alpha: selection ? 0.3 : 1 });
  });
  if (grouping !== clustering || grouping.count * BADGE_SIZE >= bottom - top) return;
  const ends = lines.map((points) => points[points.length - 1] || bottom);
  spaced(ends, top, bottom).forEach((y, group) => {
    const edge = lines[group][lines[group].length - 2];
    painter.path([edge, ends[group], edge + 14, y], { stroke: grouping.color(group) });
    paintBadge(painter, edge + 21, y, grouping.name(group), grouping.color(group), theme);
  });
}

export function paintBold(
  painter: Painter,
  { store, theme }: Context,
  pointsOf: PointsOf,
  slot: number,
): void {
  const { grouping } = store;
  painter.path(pointsOf(slot), { stroke: theme.text, width: 3.5 });
  painter.path(pointsOf(slot), { stroke: grouping.color(grouping.groups[slot]), width: 1.5 });
}

export function paintHovered(painter: Painter, context: Context, pointsOf: PointsOf): void {
  const { hover } = context.store;
  for (const slot of hover?.slots ?? []) {
    if (!hover?.leaves) paintBold(painter, context, pointsOf, slot);
    else painter.path(pointsOf(slot), { stroke: context.theme.text, alpha: 0.45, width: 1 / painter.ratio });
  }
}

/** The row whose line passes nearest; of the selected ones, if any are. */
export function lineNear(
  { selection }: Store,
  xs: number[],
  ys: Float64Array[],
  point: Point,
): number | null {
  const right = xs.findIndex((x, i) => i > 0 && x >= point.x);
  if (right < 0 || point.x < xs[0]) return null;
  const along = (point.x - xs[right - 1]) / (xs[right] - xs[right - 1]);
  const [from, to] = [ys[right - 1], ys[right]];
  let [nearest, least]: [number | null, number] = [null, 6];
  for (let slot = 0; slot < from.length; slot++) {
    const distance = Math.abs(from[slot] + along * (to[slot] - from[slot]) - point.y);
    if (distance < least && (selection?.has(slot) ?? true)) [nearest, least] = [slot, distance];
  }
  return nearest;
}
