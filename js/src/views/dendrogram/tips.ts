/** What Python has to say about a cluster or a split of the tree, asked for when it is first pointed at. */

import { counted, formatMean, formatNumber } from "../../draw/format";
import type { Context, Plot, Point } from "../../draw/plot";
import type { Target, TipLine } from "../../draw/target";
import { NOISE } from "../../model/clustering";
import type { Scene } from "../../model/scene";
import type { Store } from "../../model/store";
import { askForTip, describeCluster } from "../parts/clusters";

interface Split {
  /** For texts, each side's distinctive words. */
  words?: string[];
  lines: { name: string; isShare: boolean; means: (number | null)[] }[];
}

const LINGER_MS = 70;

// Kept by the scene that they are about, so that none outlives it.
const splits = new WeakMap<Scene, Map<number, TipLine[]>>();

async function describeSplit(store: Store, node: number): Promise<TipLine[] | null> {
  const { scene } = store;
  const { tree } = scene;
  const edges = [tree.starts[node], tree.starts[tree.right[node - tree.tips]], tree.end(node)];
  const found = await askForTip<Split>(store, "split", {
    slots: edges.map((edge) => scene.slotsBefore(edge)),
  });
  if (!found) return null;
  const lines = found.lines.map(
    ({ name, isShare, means }): TipLine => [name, means.map((mean) => formatMean(mean, isShare)).join(" | ")],
  );
  if (found.words?.some(Boolean)) lines.push([found.words.map((words) => words || "–").join(" | "), ""]);
  splits.set(scene, (splits.get(scene) ?? new Map()).set(node, lines));
  return lines;
}

function describeMerge({ scene, clustering }: Store, node: number, editable: boolean): TipLine[] {
  const { tree, payload } = scene;
  const merge = node - tree.tips;
  const lines: TipLine[] = merge < 0 ? [] : [["Height", formatNumber(tree.heights[merge], 4)]];
  if (payload.tree.splitLabels?.[merge]) lines.push(["Split by", payload.tree.splitLabels[merge]]);
  if (payload.tree.inversions.includes(merge)) lines.push(["Inversion", "lower than a merge inside it"]);
  const action = clustering.groupHolding(node) === NOISE ? "merge" : "split";
  if (editable) lines.push(["Click", `to ${action} here`], ["Shift-click", "to select"]);
  return lines;
}

/** Gives the tooltip of a node, or of a cluster's strip, and completes it when Python has answered. */
export function nodeTips({ store, signal }: Context, plot: Plot) {
  let latest = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let showing = false;
  const forget = () => {
    latest++;
    showing = false;
    clearTimeout(timer);
  };
  store.on(
    ["cut"],
    () => {
      if (showing) plot.leave();
      forget();
    },
    signal,
  );
  for (const type of ["pointermove", "pointerleave"]) plot.element.addEventListener(type, forget, true);

  return (point: Point, node: number, group: number | undefined, editable: boolean): Target => {
    const mine = ++latest;
    const { scene, clustering } = store;
    const name = group === undefined ? "Branch" : clustering.title(group);
    const title = `${name}: ${counted(scene.tree.sizes[node], scene.payload.noun)}`;
    const lines = describeMerge(store, node, editable);
    const show = (more: TipLine[] | null) => more && mine === latest && plot.showTip(point, title, more);
    const sides = store.isHorizontal ? "upper | lower" : "left | right";
    const heading: TipLine = [scene.isSample ? "Differs most in (sample)" : "Differs most in", sides];
    const withSplit = (found: TipLine[] | null) => (found?.length ? [heading, ...found, ...lines] : lines);
    const known = group === undefined ? splits.get(scene)?.get(node) : null;
    showing = true;
    if (group !== undefined) {
      describeCluster(store, group).then((line) => show(line ? [[line, ""], ...lines] : null));
    } else if (!known && node >= scene.tree.tips) {
      timer = setTimeout(async () => show(withSplit(await describeSplit(store, node))), LINGER_MS);
    }
    return { leaves: scene.tree.span(node), title, lines: withSplit(known ?? null) };
  };
}
