/**
 * Thousands of rows, rasterised once and recoloured through a table, so that a frame costs the same
 * for any number of rows. A pixel remembers four of the rows that touch it, and how much ink it got.
 */

import { crossingsOf } from "../model/summaries";
import { Bitmap } from "./bitmap";

const FULL_INK = 16;
const MOST_INK = 65535;

export class Density {
  readonly image: Bitmap;
  readonly width: number;
  readonly height: number;
  private readonly rows: Int32Array;
  private readonly counts: Uint8Array;
  private readonly ink: Uint16Array;
  private readonly alphas = new Uint8Array(MOST_INK + 1);

  /** Sizes, like all coordinates here, are in CSS pixels; `ratio` buffer pixels make one. */
  constructor(
    width: number,
    height: number,
    readonly ratio: number,
  ) {
    this.width = Math.max(Math.round(width * ratio), 1);
    this.height = Math.max(Math.round(height * ratio), 1);
    const pixels = this.width * this.height;
    this.rows = new Int32Array(4 * pixels);
    this.counts = new Uint8Array(pixels);
    this.ink = new Uint16Array(pixels);
    this.image = new Bitmap(this.width, this.height);
  }

  /** Start again. One row alone gets the opacity `single`; `crowd` rows on one pixel are opaque. */
  clear(single: number, crowd: number): void {
    this.counts.fill(0);
    this.ink.fill(0);
    const full = Math.min(Math.ceil(crowd * FULL_INK), MOST_INK);
    for (let ink = 0; ink <= full; ink++) {
      const rows = ink / FULL_INK;
      this.alphas[ink] =
        255 * (rows < 1 ? single * rows : single + ((1 - single) * Math.log(rows)) / Math.log(crowd));
    }
    this.alphas.fill(255, full);
  }

  private add(pixel: number, slot: number, ink: number): void {
    if (ink === 0) return;
    const total = this.ink[pixel] + ink;
    this.ink[pixel] = Math.min(total, MOST_INK);
    const count = this.counts[pixel];
    // A faint touch may colour an empty pixel, but takes no place from a row that really crosses it.
    if (count === 4 || (ink < FULL_INK / 4 && total > ink)) return;
    const { rows } = this;
    const at = 4 * pixel;
    if (count === 0) rows[at] = rows[at + 1] = rows[at + 2] = rows[at + 3] = slot;
    else if (count === 1) rows[at + 1] = rows[at + 3] = slot;
    else rows[at + count] = slot;
    if (ink >= FULL_INK / 4) this.counts[pixel] = count + 1;
  }

  /** An antialiased line between two points inside the buffer. */
  line(slot: number, x0: number, y0: number, x1: number, y1: number): void {
    if (Number.isNaN(y0 + y1)) return;
    const { ratio, width } = this;
    const steep = Math.abs(y1 - y0) > Math.abs(x1 - x0);
    const from = (steep ? y0 : x0) * ratio;
    const to = (steep ? y1 : x1) * ratio;
    const slope = ((steep ? x1 - x0 : y1 - y0) * ratio) / (to - from);
    const stride = steep ? width : 1;
    const side = steep ? 1 : width;
    const first = Math.round(Math.min(from, to));
    const last = Math.round(Math.max(from, to));
    let across = (steep ? x0 : y0) * ratio + (first + 0.5 - from) * slope - 0.5;
    for (let along = first; along < last; along++, across += slope) {
      const near = across | 0;
      const spill = ((across - near) * FULL_INK) | 0;
      const pixel = along * stride + near * side;
      this.add(pixel, slot, FULL_INK - spill);
      this.add(pixel + side, slot, spill);
    }
  }

  dot(slot: number, x: number, y: number, radius: number): void {
    const [cx, cy, reach] = [x * this.ratio, y * this.ratio, radius * this.ratio + 0.5];
    const [left, right] = [Math.max(Math.floor(cx - reach), 0), Math.min(cx + reach, this.width)];
    for (let row = Math.max(Math.floor(cy - reach), 0); row < Math.min(cy + reach, this.height); row++) {
      for (let column = left; column < right; column++) {
        const inside = reach - Math.sqrt((column + 0.5 - cx) ** 2 + (row + 0.5 - cy) ** 2);
        if (inside > 0)
          this.add(row * this.width + column, slot, inside >= 1 ? FULL_INK : (inside * FULL_INK) | 0);
      }
    }
  }

  polygon(slot: number, points: Float64Array): void {
    const crossings = crossingsOf(
      points.map((at) => at * this.ratio - 0.5),
      this.height,
    );
    crossings.forEach((found, row) => {
      found.sort((a, b) => a - b);
      for (let i = 1; i < found.length; i += 2)
        for (let x = Math.max(Math.ceil(found[i - 1]), 0); x < Math.min(found[i], this.width); x++)
          this.add(row * this.width + x, slot, FULL_INK);
    });
  }

  /** `colors` holds each slot's colour with ten bits a channel, so that four add up in one sum. */
  colorize(colors: Int32Array): void {
    const { rows, ink, alphas } = this;
    this.image.write((pixels) => {
      for (let pixel = 0; pixel < pixels.length; pixel++) {
        if (ink[pixel] === 0) {
          pixels[pixel] = 0;
          continue;
        }
        const at = 4 * pixel;
        const sum = colors[rows[at]] + colors[rows[at + 1]] + colors[rows[at + 2]] + colors[rows[at + 3]];
        pixels[pixel] =
          ((sum >> 2) & 0xff) | ((sum >> 4) & 0xff00) | ((sum >> 6) & 0xff0000) | (alphas[ink[pixel]] << 24);
      }
    });
  }
}

export function summableColor([red, green, blue]: number[]): number {
  return red | (green << 10) | (blue << 20);
}
