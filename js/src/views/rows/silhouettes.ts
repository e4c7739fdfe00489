import { bisectLeft } from "d3-array";
import type { Context } from "../../draw/plot";
import { newLane } from "../../model/host";
import { memo } from "../../model/memo";

const SETTLE_MS = 150;

/** Rows' silhouettes: at once where the browser holds them, and else from Python when all is still. */
export function rowSilhouettes({ store, forPrint }: Context, changed: () => void) {
  const lane = newLane("row silhouettes");
  const sentFor = memo((_clustering: unknown) => new Map<number, number>());
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function ask(leaves: number[]): Promise<void> {
    const { clustering } = store;
    const found = await store.request<{ widths: Float64Array }>("row silhouettes", { leaves }, lane);
    if (!found || clustering !== store.clustering) return;
    for (const [place, leaf] of leaves.entries()) sentFor(clustering).set(leaf, found.widths[place]);
    changed();
  }

  /** By leaf and slot. Undefined is pending, and NaN is none. */
  return (rows: { leaf: number; slot: number | null }[]): (number | undefined)[] => {
    const score = store.scores.of(store.clustering);
    const widths = rows.map(({ leaf, slot }) => {
      const place = score?.widths && slot !== null ? bisectLeft(score.slots, slot) : -1;
      if (score?.widths && score.slots[place] === slot) return score.widths[place];
      return leaf < 0 || !store.host.hasPython ? Number.NaN : sentFor(store.clustering).get(leaf);
    });
    const missing = rows.filter((_, place) => widths[place] === undefined).map(({ leaf }) => leaf);
    clearTimeout(timer);
    if (missing.length) timer = setTimeout(() => ask(missing), forPrint ? 0 : SETTLE_MS);
    return widths;
  };
}
