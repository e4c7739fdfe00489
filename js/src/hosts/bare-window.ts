/** The little of a browser that building a view takes, for an engine that has only the language. */

import "./base64";
import { Event, EventTarget, parseHTML } from "linkedom/worker";

const timers = new Map<number, () => void>();
let count = 0;

/** Nothing is worth waiting for here, so timers run in the order in which they were set. */
function setTimeout(call: () => void): number {
  timers.set(++count, call);
  return count;
}

/** Returns whether there was a timer to run. */
export function runNextTimer(): boolean {
  const [id, call] = timers.entries().next().value ?? [];
  if (id) timers.delete(id);
  call?.();
  return Boolean(call);
}

Object.assign(globalThis, {
  document: parseHTML("<html><body></body></html>").document,
  Event,
  EventTarget,
  AbortController: class {
    signal = new EventTarget();
    abort() {}
  },
  setTimeout,
  clearTimeout: (id: number) => timers.delete(id),
  requestAnimationFrame() {},
  performance: Date,
});
