/** What a biplot draws over and under its rows: the shape of each cluster, and the rows' names. */

import type { BrokenScale } from "../../draw/broken-scale";
import { roomForNames, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { centred, paintBeside, type Room } from "../../draw/text";
import type { Theme } from "../../draw/theme";
import type { Clustering } from "../../model/clustering";
import { memo } from "../../model/memo";
import type { Store } from "../../model/store";
import { groupEllipses, groupHulls, groupMeans, sortedByX } from "../../model/summaries";
import { MOST_SUMMARISED, pinpointed, typicalNames } from "../parts/rows";

export const OUTLINES = ["Hulls", "Ellipses", "Stars", "No outlines"].map((label) => ({
  value: label,
  label,
}));

const MOST_RAYS = 1200;
const MOST_NAMES = 150;
const ABOVE = -Math.PI / 2;
/** So few rows are named without being asked, and from a distance if need be. */
export const FEW_NAMES = 32;

/** For each group, a line from its centroid to each of its rows among `slots`. */
function groupStars(x: Float64Array, y: Float64Array, slots: Int32Array, clustering: Clustering): number[][] {
  const [meanX, meanY] = [groupMeans(x, clustering), groupMeans(y, clustering)];
  const stars = Array.from(meanX, (): number[] => []);
  for (const slot of slots) {
    const group = clustering.groups[slot];
    stars[group]?.push(meanX[group], meanY[group], x[slot], y[slot], Number.NaN, Number.NaN);
  }
  return stars;
}

/** The rows' pixels. */
interface Placed {
  x: Float64Array;
  y: Float64Array;
  scales: BrokenScale[];
}

/** They are those of the values, also where a break has moved some. */
function ellipses(pixels: Float64Array[], scales: BrokenScale[], clustering: Clustering): number[][] {
  if (scales.every(({ breaks }) => !breaks.length)) return groupEllipses(pixels[0], pixels[1], clustering);
  const [x, y] = pixels.map((each, axis) => each.map((pixel) => scales[axis].value(pixel)));
  return groupEllipses(x, y, clustering).map((points) =>
    points.map((value, i) => scales[i % 2].pixel(value)),
  );
}

export function outlinePainter(store: Store) {
  const byX = memo(sortedByX);
  const shapesOf = memo((kind: string, { x, y, scales }: Placed, clustering: Clustering) => {
    if (kind === "No outlines" || clustering.count > MOST_SUMMARISED) return [];
    if (kind === "Stars") return groupStars(x, y, store.scene.shuffled.subarray(0, MOST_RAYS), clustering);
    return kind === "Hulls" ? groupHulls(x, y, byX(x, y), clustering) : ellipses([x, y], scales, clustering);
  });
  return (painter: Painter, kind: string, placed: Placed, color: (group: number) => string) => {
    const crowded = store.scene.slots > 500;
    shapesOf(kind, placed, store.clustering).forEach((points, group) => {
      if (kind === "Stars") {
        painter.path(points, { stroke: color(group), alpha: crowded ? 0.25 : 0.5 });
        return;
      }
      painter.path(points, { fill: color(group), alpha: crowded ? 0.06 : 0.11, closed: true });
      painter.path(points, { stroke: color(group), alpha: 0.7, closed: true });
    });
  };
}

/** Names the selected rows, or all. Those far from the middle come first, as they are the ones asked about. */
export function namePainter(store: Store) {
  const outermost = memo((x: Float64Array, y: Float64Array, slots: Int32Array) => {
    const placed = slots.filter((slot) => !Number.isNaN(x[slot] + y[slot]));
    const [middleX, middleY] = [x, y].map(
      (at) => placed.reduce((sum, slot) => sum + at[slot], 0) / placed.length,
    );
    const reach = x.map((at, slot) => (at - middleX) ** 2 + (y[slot] - middleY) ** 2);
    const least = Float64Array.from(placed, (slot) => reach[slot]).sort()[placed.length - MOST_NAMES] ?? 0;
    const far = placed.filter((slot) => reach[slot] >= least).subarray(0, MOST_NAMES);
    return far.sort((a, b) => reach[b] - reach[a]);
  });
  return (painter: Painter, x: Float64Array, y: Float64Array, room: Room, theme: Theme) => {
    const { scene, selection } = store;
    const look = pinpointed(store).length
      ? { color: theme.text, bold: true }
      : { color: theme.muted, size: 9.5 };
    const style = { ...look, halo: theme.background };
    const slots = outermost(x, y, selection?.slots ?? scene.shuffled);
    for (const slot of slots) room.reserve(centred(x[slot], y[slot], 7, 7));
    const names = Array.from(slots, (slot) => scene.name(slot));
    const short = shortener(
      [...names, ...typicalNames(store)],
      roomForNames(slots.length > 3 ? 80 : 160),
      style,
    );
    slots.forEach((slot, i) => {
      const at = { x: x[slot], y: y[slot] };
      paintBeside(
        painter,
        room,
        short(names[i]),
        at,
        { ...style, whole: names[i] },
        ABOVE,
        slots.length <= FEW_NAMES,
      );
    });
  };
}
