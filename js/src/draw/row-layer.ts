import type { Grouping } from "../model/clustering";
import { Density, summableColor } from "./density";
import type { Painter } from "./painter";
import { paper } from "./paper";
import { rgb } from "./theme";

/** How one view draws a row. A new object means that the rows have moved. */
export interface RowMarks {
  width: number;
  height: number;
  /** Up to this many rows are drawn as shapes. */
  mostShapes: number;
  shape(painter: Painter, slot: number, color: string, alpha: number, rows: number): void;
  trace(density: Density, slot: number, rows: number): void;
  /** The opacity of a lone row, and how many on one pixel count as a crowd. */
  ink(rows: number): [single: number, crowd: number];
}

const BUILD_MS = 6;
const DRAFT_MS = 1.5;
const MOST_RATIO = 2;

const colorTables = new WeakMap<Grouping["groups"], Int32Array>();

function colorTable(grouping: Grouping): Int32Array {
  const { groups } = grouping;
  let table = colorTables.get(groups);
  if (!table) {
    const known = new Map<string, number>();
    // Shifted by one, so that noise has a place.
    const colors = Int32Array.from({ length: grouping.count + 1 }, (_, shifted) => {
      const color = grouping.color(shifted - 1) ?? "#000000";
      if (!known.has(color)) known.set(color, summableColor(rgb(color)));
      return known.get(color) as number;
    });
    table = new Int32Array(groups.length);
    for (let slot = 0; slot < groups.length; slot++) table[slot] = colors[groups[slot] + 1];
    colorTables.set(groups, table);
  }
  return table;
}

/** Some rows of one plot: shapes when few, else a `Density` that is built a few milliseconds a frame. */
export class RowLayer {
  private density?: Density;
  private marks?: RowMarks;
  private slots?: Int32Array;
  private traced = 0;
  private colored?: Int32Array;

  /** `slots` must be in random order. A `draft` is quick and coarse. Returns false while there are rows left to add. */
  paint(
    painter: Painter,
    marks: RowMarks,
    slots: Int32Array,
    grouping: Grouping,
    alpha: number,
    draft = false,
  ): boolean {
    if (slots.length <= marks.mostShapes) {
      for (const slot of slots)
        marks.shape(painter, slot, grouping.color(grouping.groups[slot]), alpha, slots.length);
      return true;
    }
    if (paper.isTrial) return true;
    const density = this.prepare(marks, slots, Math.min(painter.ratio, draft ? 1 : MOST_RATIO));
    const deadline = paper.isUp ? Infinity : performance.now() + (draft ? DRAFT_MS : BUILD_MS);
    while (this.traced < slots.length && performance.now() < deadline) {
      const stop = Math.min(this.traced + 64, slots.length);
      while (this.traced < stop) marks.trace(density, slots[this.traced++], slots.length);
      this.colored = undefined;
    }
    const colors = colorTable(grouping);
    if (this.colored !== colors) density.colorize(colors);
    this.colored = colors;
    painter.image(density.image, { x: 0, y: 0, width: marks.width, height: marks.height }, { alpha });
    return this.traced === slots.length;
  }

  private prepare(marks: RowMarks, slots: Int32Array, ratio: number): Density {
    const resized = this.marks?.width !== marks.width || this.marks.height !== marks.height;
    const density =
      resized || this.density?.ratio !== ratio ? new Density(marks.width, marks.height, ratio) : this.density;
    if (density !== this.density || marks !== this.marks || slots !== this.slots) {
      density.clear(...marks.ink(slots.length));
      Object.assign(this, { density, marks, slots, traced: 0 });
    }
    return density;
  }
}
