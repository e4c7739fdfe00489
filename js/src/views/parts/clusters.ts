/** How a cluster is presented outside a plot: its disc, its name and its description. */

import { range } from "d3-array";
import { h } from "../../draw/dom";
import { nameLabels } from "../../draw/names";
import { tint } from "../../draw/theme";
import type { Clustering } from "../../model/clustering";
import type { Store } from "../../model/store";

const MOST_NAMED = 60;

/** A cluster's number on a disc of its colour. */
export function clusterDisc(clustering: Clustering, group: number): HTMLElement {
  const disc = h("i", { class: "cw-disc", title: clustering.title(group) }, clustering.name(group));
  tint(disc, clustering.color(group));
  return disc;
}

/** A cluster's disc, with the name that the user gave it. */
export function clusterLabel({ clustering }: Store, group: number): HTMLElement {
  const name = givenNameLabel(clustering, group, 78);
  return h("span", { class: "cw-profile-cluster" }, clusterDisc(clustering, group), name);
}

/** The name that the user gave a cluster, if any, as one among those of the others. */
export function givenNameLabel(clustering: Clustering, group: number, room: number): HTMLElement | null {
  const name = clustering.givenName(group);
  if (name === null) return null;
  const all = range(Math.min(clustering.count, MOST_NAMED)).flatMap(
    (each) => clustering.givenName(each) ?? [],
  );
  return nameLabels([name, ...all].sort(), room)(name);
}

// Kept by the clustering that they are about, so that none outlives it.
const descriptions = new WeakMap<Clustering, Promise<string[] | null>>();

/** A tooltip does without, rather than report that Python could not say. */
export function askForTip<Result>({ host, scene }: Store, name: string, args = {}): Promise<Result | null> {
  if (!scene.variables.length) return Promise.resolve(null);
  return host.request<Result>(`profile ${name}`, args, `tip ${name}`).catch(() => null);
}

/** Null if there is none, or if the clusters have changed meanwhile. */
export async function describeCluster(store: Store, group: number): Promise<string | null> {
  const { clustering } = store;
  if (!descriptions.has(clustering)) {
    const asked = askForTip<{ lines: string[] }>(store, "descriptions");
    descriptions.set(
      clustering,
      asked.then((found) => found?.lines ?? null),
    );
  }
  const lines = await descriptions.get(clustering);
  if (!lines) descriptions.delete(clustering);
  return clustering === store.clustering ? (lines?.[group] ?? null) : null;
}
