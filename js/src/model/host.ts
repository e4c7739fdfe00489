/** What the store needs of the page that it runs in. */

import type { Picture } from "./picture";

export interface Shared {
  cut: { k: number; height: number; settled: boolean };
  selection: { rows: Int32Array } | { leaves: [number, number] } | { cluster: number };
  hover: { row: number | null };
  display: Picture;
}

/** Python's refusal, with the labels of the buttons that would each try something else. */
export class Refusal extends Error {
  constructor(
    cause: string,
    readonly remedies: string[] = [],
  ) {
    super(cause);
  }
}

export interface Host {
  /** False on a page that stands alone, or once the kernel is gone. */
  readonly hasPython: boolean;
  /** Whether one of the drawer's views can get its answers. By default all can. */
  canShow?(view: string): boolean;
  /** Tell Python of a change. `settled` is false in the middle of a gesture. */
  share<Name extends keyof Shared>(channel: Name, value: Shared[Name], settled: boolean): void;
  /** Resolves to null if a newer request in the same lane, or a Cancel, took its place. */
  request<Result>(name: string, args: object, lane?: string): Promise<Result | null>;
  /** Stop whatever Python is doing for a lane. */
  withdraw(lane: string): void;
  command(type: "complete" | "cancel" | "undo" | "redo"): void;
}

let lanes = 0;

/** A lane of one view's own, so that its requests supersede only each other. */
export function newLane(name: string): string {
  return `${name} ${lanes++}`;
}
