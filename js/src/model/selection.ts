import type { Scene } from "./scene";

/** A set of slots. */
export class Selection {
  /** The selected slots, in the scene's shuffled order. */
  readonly slots: Int32Array;
  private readonly before: Int32Array;

  /** `rows` counts the rows outside a sample too, where they are known to be selected. */
  constructor(
    scene: Scene,
    includes: (slot: number) => boolean,
    readonly rows?: number,
  ) {
    const before = new Int32Array(scene.slots + 1);
    for (let slot = 0; slot < scene.slots; slot++) before[slot + 1] = before[slot] + (includes(slot) ? 1 : 0);
    this.before = before;
    this.slots = new Int32Array(before[scene.slots]);
    for (let i = 0, found = 0; found < this.slots.length; i++) {
      if (this.has(scene.shuffled[i])) this.slots[found++] = scene.shuffled[i];
    }
  }

  /** From positions in the user's table. If `current` holds just these rows, it is returned as it is. */
  static ofRows(scene: Scene, ids: Int32Array, current: Selection | null): Selection | null {
    if (!ids.length) return current && !current.slots.length && !current.rows ? current : null;
    const wanted = new Uint8Array(ids.reduce((most, id) => Math.max(most, id)) + 1);
    for (const id of ids) wanted[id] = 1;
    const found = new Selection(
      scene,
      (slot) => wanted[scene.payload.ids[slot]] === 1,
      scene.isSample ? ids.length : undefined,
    );
    const same =
      current?.slots.length === found.slots.length && found.slots.every((slot) => current.has(slot));
    return same ? current : found;
  }

  has(slot: number): boolean {
    return this.before[slot + 1] > this.before[slot];
  }

  /** Whether any of the slots first..last, inclusive, is selected. */
  touches(first: number, last: number): boolean {
    return this.before[last + 1] > this.before[first];
  }
}
