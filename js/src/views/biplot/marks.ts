/** What a biplot draws under its rows: the shape of each cluster. */

import type { BrokenScale } from "../../draw/broken-scale";
import type { Painter } from "../../draw/painter";
import type { Clustering } from "../../model/clustering";
import { memo } from "../../model/memo";
import type { Store } from "../../model/store";
import { groupEllipses, groupHulls, groupMeans, sortedByX } from "../../model/summaries";
import { MOST_SUMMARISED } from "../parts/rows";

export const OUTLINES = ["Hulls", "Ellipses", "Stars", "No outlines"].map((label) => ({
  value: label,
  label,
}));

const MOST_RAYS = 1200;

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
