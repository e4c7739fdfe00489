import { bisectLeft } from "d3-array";
import type { ColumnPayload, ScenePayload, Setting } from "./payload";
import { Tree } from "./tree";

export interface Column {
  name: string;
  values: Float64Array;
  min: number;
  max: number;
  levels: string[] | null;
  nominal: boolean;
}

export function decodeColumn({ name, origin, values: offsets, levels, nominal }: ColumnPayload): Column {
  const values = new Float64Array(offsets.length);
  let [min, max] = [Infinity, -Infinity];
  for (let slot = 0; slot < values.length; slot++) {
    const value = origin + offsets[slot];
    values[slot] = value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { name, values, min, max, levels, nominal: nominal ?? false };
}

/** One tree over one table. It never changes; a new analysis brings a new scene. */
export class Scene {
  readonly tree: Tree;
  readonly n: number;
  readonly slots: number;
  readonly variables: Column[];
  readonly components: (Column | undefined)[];
  /** The slots in a fixed random order, so that any first few are a fair sample. */
  readonly shuffled: Int32Array;

  constructor(readonly payload: ScenePayload) {
    this.tree = new Tree(payload.tree);
    this.n = payload.n;
    this.slots = payload.ids.length;
    this.variables = payload.variables.map(decodeColumn);
    this.components = payload.components.columns.map(decodeColumn);
    this.shuffled = new Int32Array(this.slots);
    for (let slot = 0, seed = 1; slot < this.slots; slot++) {
      seed = (seed * 48271) % 2147483647;
      const other = seed % (slot + 1);
      this.shuffled[slot] = this.shuffled[other];
      this.shuffled[other] = slot;
    }
  }

  /** Whether the tree is a hierarchy of the rows themselves. */
  get isTree(): boolean {
    return this.payload.kind === "tree";
  }

  /** Whether the tree is only a stand-in, never drawn or cut. */
  get isFlat(): boolean {
    return this.payload.kind === "flat";
  }

  get isSample(): boolean {
    return this.slots < this.n;
  }

  name(slot: number): string {
    return this.payload.names?.[slot] ?? String(this.payload.ids[slot]);
  }

  /** The slot of a position in the user's table; null if that row is not among those held. */
  slotOf(row: number): number | null {
    const slot = this.payload.ids.indexOf(row);
    return slot < 0 ? null : slot;
  }

  setting(keyword: string): Setting | undefined {
    return this.payload.header.settings.find((setting) => setting.keyword === keyword);
  }

  position(slot: number): number {
    return this.payload.positions?.[slot] ?? slot;
  }

  /** How many slots lie before a position in leaf order. */
  slotsBefore(position: number): number {
    return this.payload.positions ? bisectLeft(this.payload.positions, position) : position;
  }

  slotAt(position: number): number {
    return Math.max(0, Math.min(this.slotsBefore(Math.floor(position)), this.slots - 1));
  }
}
