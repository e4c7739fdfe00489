import { AXIS_BOTTOM, AXIS_LEFT } from "../../draw/axes";
import { BrokenScale, bulkPixels, extentOf } from "../../draw/broken-scale";
import { longestOf, roomForNames } from "../../draw/names";
import { Scale } from "../../draw/scale";
import type { Column } from "../../model/scene";
import type { Span } from "../../model/store";

const MARGIN = 16;
const LONGEST_LEVEL = 70;

/**
 * Scales with a margin round the data and room for the names of categories, which are `slanted` if they must be.
 * Two components share one unit, so that distances look true.
 */
export function scalesFor(columns: Column[], width: number, height: number, sameUnit: boolean) {
  const [below, beside] = columns.map(({ levels }) =>
    Math.min(longestOf(levels ?? [], { size: 10 }) + 1, roomForNames(LONGEST_LEVEL)),
  );
  const left = Math.max(AXIS_LEFT, beside + 20);
  const slanted = (below + 5) * (columns[0].levels?.length ?? 0) > width - left - 2 * MARGIN ? below : 0;
  const pixels: Span[] = [
    [left, width - 8],
    [height - AXIS_BOTTOM - slanted * Math.SQRT1_2, 4],
  ];
  const axes = columns.map((column, i) => {
    const extent = extentOf(column);
    const [[low, high], [from, to]] = [extent.bulk, bulkPixels(extent, pixels[i])];
    const range = high - low + (column.levels ? 0.8 : 0) || 1;
    return {
      extent,
      middle: (low + high) / 2,
      from,
      to,
      unit: range / Math.max(Math.abs(to - from) - 2 * MARGIN, 1),
    };
  });
  const scales = axes.map(({ extent, middle, from, to, unit }, i) => {
    const half = ((sameUnit ? Math.max(axes[0].unit, axes[1].unit) : unit) * Math.abs(to - from)) / 2;
    return new BrokenScale(new Scale(middle - half, middle + half, from, to), extent, pixels[i], 8);
  });
  return { scales: scales as [BrokenScale, BrokenScale], slanted };
}
