/** What a figure needs under it to stand alone: its clusters, and how they were found. */

import { range } from "d3-array";
import { h } from "../draw/dom";
import { formatCount, formatFixed, formatNumber } from "../draw/format";
import { tint } from "../draw/theme";
import { NOISE } from "../model/clustering";
import type { Store } from "../model/store";

const MOST_LISTED = 40;

export function clusterKey({ clustering }: Store): HTMLElement {
  const groups = range(Math.min(clustering.count, MOST_LISTED));
  const entries = (clustering.size(NOISE) ? [...groups, NOISE] : groups).map((group) => {
    const disc = h("i", {}, clustering.name(group));
    tint(disc, clustering.color(group));
    return h("span", {}, disc, `${clustering.title(group)} (n = ${formatCount(clustering.size(group))})`);
  });
  const rest = clustering.count - groups.length;
  return h(
    "p",
    { class: "cw-legend" },
    ...entries,
    rest > 0 && h("small", {}, `and ${formatCount(rest)} more`),
  );
}

export function caption(store: Store): string {
  const { scene, clustering, selection } = store;
  const { description, size } = scene.payload.header;
  const score = store.scores.of(clustering);
  const mean = score?.silhouette ?? null;
  const facts = [
    `${description}; ${size}`,
    !scene.isFlat && (store.isStraight ? `cut at height ${formatNumber(store.height)}` : "cut by branch"),
    score && mean !== null && `mean silhouette ${score.scored < scene.n ? "≈ " : ""}${formatFixed(mean)}`,
    scene.isSample && `a sample of ${formatCount(scene.slots)} drawn`,
    store.isZoomed && "zoomed in",
    selection && `${formatCount(selection.rows ?? selection.slots.length)} selected`,
  ];
  return `${facts.filter(Boolean).join("; ")}.`;
}
