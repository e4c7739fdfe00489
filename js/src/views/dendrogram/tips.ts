/** What Python has to say about a cluster or a split of the tree, asked for when it is first pointed at. */

import { formatMean } from "../../draw/format";
import type { Context, Plot, Point } from "../../draw/plot";
import type { Scene } from "../../model/scene";
import type { Store } from "../../model/store";
import { askForTip, describeCluster } from "../parts/clusters";

type Line = [name: string, value: string];

interface Split {
  lines: { name: string; isShare: boolean; means: (number | null)[] }[];
}

const LINGER_MS = 70;

// Kept by the scene that they are about, so that none outlives it.
const splits = new WeakMap<Scene, Map<number, Line[]>>();

async function describeSplit(store: Store, node: number): Promise<Line[] | null> {
  const { scene } = store;
  const { tree } = scene;
  const edges = [tree.starts[node], tree.starts[tree.right[node - tree.tips]], tree.end(node)];
  const found = await askForTip<Split>(store, "split", {
    slots: edges.map((edge) => scene.slotsBefore(edge)),
  });
  if (!found) return null;
  const lines = found.lines.map(
    ({ name, isShare, means }): Line => [name, means.map((mean) => formatMean(mean, isShare)).join(" | ")],
  );
  splits.set(scene, (splits.get(scene) ?? new Map()).set(node, lines));
  return lines;
}

/** Shows the tooltip of a node, or of a cluster's strip, and completes it when Python has answered. */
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

  return (point: Point, title: string, lines: Line[], node: number, group: number | null): void => {
    const mine = ++latest;
    const { scene, display } = store;
    const show = (more: Line[] | null) => more && mine === latest && plot.showTip(point, title, more);
    const sides = display.horizontal ? "upper | lower" : "left | right";
    const heading: Line = [scene.isSample ? "Differs most in (sample)" : "Differs most in", sides];
    const withSplit = (found: Line[] | null) => (found?.length ? [heading, ...found, ...lines] : lines);
    const known = splits.get(scene)?.get(node);
    showing = true;
    show(group === null ? withSplit(known ?? null) : lines);
    if (group !== null) {
      describeCluster(store, group).then((line) => show(line ? [[line, ""], ...lines] : null));
    } else if (!known && node >= scene.tree.tips) {
      timer = setTimeout(async () => show(withSplit(await describeSplit(store, node))), LINGER_MS);
    }
  };
}
