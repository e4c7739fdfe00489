import { bisectRight, pairs } from "d3-array";
import type { Box } from "./painter";

/** A straight-line map from values to pixels. */
export class Scale {
  /** Pixels a unit. */
  readonly step: number;

  constructor(
    readonly min: number,
    readonly max: number,
    readonly from: number,
    readonly to: number,
  ) {
    this.step = max > min ? (to - from) / (max - min) : 0;
  }

  pixel(value: number): number {
    return this.step ? this.from + (value - this.min) * this.step : (this.from + this.to) / 2;
  }

  value(pixel: number): number {
    return this.step ? this.min + (pixel - this.from) / this.step : this.min;
  }

  get length(): number {
    return Math.abs(this.to - this.from);
  }

  /** The whole number whose unit holds a pixel, within the ends. */
  cellAt(pixel: number): number {
    return Math.floor(clamp(this.value(pixel), this.min, this.max - 1e-6));
  }

  contains(pixel: number): boolean {
    return pixel >= Math.min(this.from, this.to) && pixel <= Math.max(this.from, this.to);
  }

  /** The pixel of a value, held within the ends. */
  clamped(value: number): number {
    return this.pixel(clamp(value, this.min, this.max));
  }
}

/** A scale that skips `gap` pixels just before each of some values, which lie in order between its ends. */
export class GappedScale extends Scale {
  constructor(
    [min, max]: [number, number],
    from: number,
    to: number,
    readonly gapsAt: number[] = [],
    readonly gap = 0,
  ) {
    super(min, max, from, to - gap * gapsAt.length);
    Object.assign(this, { to });
  }

  pixel(value: number): number {
    return super.pixel(value) + this.gap * bisectRight(this.gapsAt, value);
  }

  value(pixel: number): number {
    const passed = this.gapsAt.filter((at) => this.pixel(at) <= pixel).length;
    return super.value(pixel - this.gap * passed);
  }

  /** The stretches between the gaps. */
  pieces(): Scale[] {
    return pairs([this.min, ...this.gapsAt, this.max]).map(
      ([min, max]) => new Scale(min, max, this.pixel(min), this.pixel(min) + (max - min) * this.step),
    );
  }
}

/** The rectangle that two scales span. */
export function areaOf(across: Scale, other: Scale): Box {
  return { x: across.from, y: Math.min(other.from, other.to), width: across.length, height: other.length };
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}
