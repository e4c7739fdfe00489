/** Axes on which a few far values stand beyond a break, so that they do not flatten the rest. */

import type { Column } from "../model/scene";
import type { Span } from "../model/store";
import { Scale } from "./scale";

export interface Extent {
  all: Span;
  /** Without the far values. */
  bulk: Span;
  isWhole: boolean;
}

/** A value is far if the gap before it is this many times the range of those within. */
const FAR = 2;
const FAR_SHARE = 0.02;
const BAND = 24;

/** How many of so many values may be far at either end. */
export function mostFar(count: number): number {
  return count < 12 ? 0 : Math.max(Math.floor(count * FAR_SHARE), count < 30 ? 1 : 3);
}

/** The bulk grows from a core of the values, which are sorted, until it meets a gap at each end. */
export function extentAround([low, high]: Span, sorted: number[] | Float64Array): Extent {
  const all: Span = [Math.min(low, sorted[0] ?? low), Math.max(high, sorted.at(-1) ?? high)];
  for (let range = -1; range < high - low; ) {
    range = high - low;
    for (const value of sorted) if (value > high && value - high <= FAR * (high - low)) high = value;
    for (const value of sorted.toReversed())
      if (value < low && low - value <= FAR * (high - low)) low = value;
  }
  return { all, bulk: high > low ? [low, high] : all, isWhole: [...all, ...sorted].every(Number.isInteger) };
}

const extents = new WeakMap<Column, Extent>();

export function extentOf(column: Column): Extent {
  let extent = extents.get(column);
  if (!extent) {
    const sorted = column.values.filter((value) => !Number.isNaN(value)).sort();
    const far = column.levels ? 0 : mostFar(sorted.length);
    const last = sorted.length - 1 - far;
    const tails = [...sorted.subarray(0, far), ...sorted.subarray(last + 1)];
    extent = { ...extentAround([sorted[far], sorted[last]], tails), isWhole: sorted.every(Number.isInteger) };
    extents.set(column, extent);
  }
  return extent;
}

/** The pixels that are left once each end with far values has its band. */
export function bulkPixels({ all, bulk }: Extent, [from, to]: Span): Span {
  const band = Math.sign(to - from) * Math.min(BAND, Math.abs(to - from) / 5);
  return [from + (all[0] < bulk[0] ? band : 0), to - (all[1] > bulk[1] ? band : 0)];
}

/** Straight over the bulk, and squeezed beyond it. The farthest values stand `inset` pixels from the ends. */
export class BrokenScale extends Scale {
  readonly isWhole: boolean;
  private readonly below: Scale | null;
  private readonly above: Scale | null;

  constructor(
    readonly bulk: Scale,
    { all: [least, greatest], isWhole }: Extent,
    [from, to]: Span,
    inset = 0,
  ) {
    super(Math.min(least, bulk.min), Math.max(greatest, bulk.max), from, to);
    const margin = Math.sign(to - from) * inset;
    this.isWhole = isWhole;
    this.below = least < bulk.min ? new Scale(least, bulk.min, from + margin, bulk.from) : null;
    this.above = greatest > bulk.max ? new Scale(bulk.max, greatest, bulk.to, to - margin) : null;
  }

  /** Between two pixels, with this much room round the bulk in its own units. */
  static over(extent: Extent, pixels: Span, pad = 0): BrokenScale {
    const [low, high] = extent.bulk;
    const clear = (end: number) => (extent.all[end] === extent.bulk[end] ? pad : 0.05 * (high - low));
    return new BrokenScale(
      new Scale(low - clear(0), high + clear(1), ...bulkPixels(extent, pixels)),
      extent,
      pixels,
    );
  }

  /** The pixel of each break, and the farthest value beyond it. */
  get breaks(): { pixel: number; farthest: number }[] {
    const { below, above } = this;
    return [
      ...(below ? [{ pixel: below.to, farthest: below.min }] : []),
      ...(above ? [{ pixel: above.from, farthest: above.max }] : []),
    ];
  }

  private partWith(value: number): Scale {
    return (value < this.bulk.min ? this.below : value > this.bulk.max ? this.above : null) ?? this.bulk;
  }

  override pixel(value: number): number {
    return this.partWith(value).pixel(value);
  }

  override value(pixel: number): number {
    return this.partWith(this.bulk.value(pixel)).value(pixel);
  }
}
