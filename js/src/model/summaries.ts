/** Per-group means, hulls and ellipses, each in one pass over the rows. */

import type { Grouping } from "./clustering";
import type { Column } from "./scene";

type Groups = Pick<Grouping, "count" | "groups">;

export function groupMeans(values: Float64Array, { count, groups }: Groups): Float64Array {
  const sums = new Float64Array(count);
  const sizes = new Float64Array(count);
  // Rows come in long runs of one group, so sum each run in registers.
  for (let slot = 0; slot < values.length; ) {
    const group = groups[slot];
    let [sum, size] = [0, 0];
    for (; slot < values.length && groups[slot] === group; slot++) {
      if (Number.isNaN(values[slot])) continue;
      sum += values[slot];
      size++;
    }
    if (group < 0) continue;
    sums[group] += sum;
    sizes[group] += size;
  }
  return sums.map((sum, group) => sum / sizes[group]);
}

/** Each group's mean, or its commonest category where a mean would say nothing. */
export function groupCentres({ values, levels, nominal }: Column, grouping: Groups): Float64Array {
  if (!levels || !nominal) return groupMeans(values, grouping);
  const counts = Array.from({ length: grouping.count }, () => new Int32Array(levels.length + 1));
  values.forEach((code, slot) => {
    if (code > 0 && grouping.groups[slot] >= 0) counts[grouping.groups[slot]][code]++;
  });
  return Float64Array.from(counts, (each) => each.indexOf(Math.max(...each)) || Number.NaN);
}

/** Each group's lower and upper quartile, from slots that are in the order of their values. */
export function groupQuartiles(
  values: Float64Array,
  sorted: Int32Array,
  { count, groups }: Groups,
): Float64Array[] {
  const [sizes, seen] = [new Int32Array(count), new Int32Array(count)];
  const quartiles = [new Float64Array(count), new Float64Array(count)];
  for (const slot of sorted) if (groups[slot] >= 0) sizes[groups[slot]]++;
  for (const slot of sorted) {
    const group = groups[slot];
    if (group < 0) continue;
    for (let side = 0; side < 2; side++) {
      // The two values on either side of the quartile share it.
      const weight = 1 - Math.abs((0.25 + side / 2) * (sizes[group] - 1) - seen[group]);
      if (weight > 0) quartiles[side][group] += weight * values[slot];
    }
    seen[group]++;
  }
  return quartiles.map((each) => each.map((value, group) => (sizes[group] ? value : Number.NaN)));
}

/** The slots with both coordinates, ordered by x and then y, as `groupHulls` needs them. */
export function sortedByX(x: Float64Array, y: Float64Array): Int32Array {
  const slots = Int32Array.from(x.keys()).filter((slot) => !Number.isNaN(x[slot] + y[slot]));
  return slots.sort((a, b) => x[a] - x[b] || y[a] - y[b]);
}

/** Each group's convex hull, as x0, y0, x1, y1, ... */
export function groupHulls(
  x: Float64Array,
  y: Float64Array,
  sorted: Int32Array,
  grouping: Groups,
): number[][] {
  const chains = Array.from({ length: 2 * grouping.count }, (): number[] => []);
  const extend = (chain: number[], slot: number, turn: number) => {
    for (let last = chain.length - 1; last > 0; last--) {
      const a = chain[last - 1];
      const b = chain[last];
      if (turn * ((x[b] - x[a]) * (y[slot] - y[a]) - (y[b] - y[a]) * (x[slot] - x[a])) > 0) break;
      chain.pop();
    }
    chain.push(slot);
  };
  for (const slot of sorted) {
    if (grouping.groups[slot] < 0) continue;
    extend(chains[2 * grouping.groups[slot]], slot, 1);
    extend(chains[2 * grouping.groups[slot] + 1], slot, -1);
  }
  return Array.from({ length: grouping.count }, (_, group) =>
    [...chains[2 * group], ...chains[2 * group + 1].slice(1, -1).reverse()].flatMap((slot) => [
      x[slot],
      y[slot],
    ]),
  );
}

/** The root of the 95% point of chi-square on two degrees of freedom. */
const RADIUS_95 = Math.sqrt(-2 * Math.log(0.05));
const ELLIPSE_POINTS = 64;

/** Each group's 95% normal ellipse as a polygon; none for fewer than three rows. */
export function groupEllipses(x: Float64Array, y: Float64Array, grouping: Groups): number[][] {
  const [meanX, meanY] = [groupMeans(x, grouping), groupMeans(y, grouping)];
  const [sizes, xx, xy, yy] = Array.from({ length: 4 }, () => new Float64Array(grouping.count));
  for (let slot = 0; slot < x.length; slot++) {
    const group = grouping.groups[slot];
    const dx = x[slot] - meanX[group];
    const dy = y[slot] - meanY[group];
    if (Number.isNaN(dx + dy)) continue;
    sizes[group]++;
    xx[group] += dx * dx;
    xy[group] += dx * dy;
    yy[group] += dy * dy;
  }
  return Array.from(sizes, (size, group) => {
    if (size < 3) return [];
    // The Cholesky factor of the covariance maps a circle onto the ellipse.
    const a = Math.sqrt(xx[group] / (size - 1));
    const b = a ? xy[group] / (size - 1) / a : 0;
    const c = Math.sqrt(Math.max(yy[group] / (size - 1) - b * b, 0));
    return Array.from({ length: ELLIPSE_POINTS }, (_, i) => {
      const angle = (2 * Math.PI * i) / ELLIPSE_POINTS;
      const [u, v] = [RADIUS_95 * Math.cos(angle), RADIUS_95 * Math.sin(angle)];
      return [meanX[group] + a * u, meanY[group] + b * u + c * v];
    }).flat();
  });
}

/** For each row of pixels above `end`, where an outline crosses it. A NaN parts two closed rings. */
export function crossingsOf(points: ArrayLike<number>, end = Infinity): number[][] {
  const crossings: number[][] = [];
  for (let i = 0; i < points.length; i += 2) {
    const [x0, y0] = [points[i], points[i + 1]];
    const [x1, y1] = [points[(i + 2) % points.length], points[(i + 3) % points.length]];
    for (let row = Math.max(Math.ceil(Math.min(y0, y1)), 0); row < Math.min(Math.max(y0, y1), end); row++) {
      crossings[row] ??= [];
      crossings[row].push(x0 + ((row - y0) * (x1 - x0)) / (y1 - y0));
    }
  }
  return crossings;
}

/** A quick inside test for a polygon in pixels. */
export function polygonTest(points: ArrayLike<number>, end?: number): (x: number, y: number) => boolean {
  const crossings = crossingsOf(points, end);
  return (x, y) => {
    const row = crossings[Math.round(y)];
    let inside = false;
    if (row) for (const crossing of row) if (crossing < x) inside = !inside;
    return inside;
  };
}
