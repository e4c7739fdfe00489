/** The geometry and the marks of a tanglegram. */

import { roomForNames, shortener } from "../../draw/names";
import { Oriented } from "../../draw/oriented";
import type { Painter } from "../../draw/painter";
import type { Context } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import { fitted, paintBadge, textWidth } from "../../draw/text";
import { Clustering, NOISE } from "../../model/clustering";
import type { TreePayload } from "../../model/payload";
import type { Scene } from "../../model/scene";
import { Tree } from "../../model/tree";
import { layOutTree, paintBranches } from "../parts/branches";
import { paintCutLine } from "../parts/cut-handle";
import { HeightAxis } from "../parts/height-axis";

/** Pairs hold the explorer's tree first. `slots`, `ends` and `positions` have an entry a line. */
export interface Tangle {
  labels: string[];
  descriptions: string[];
  turns: Uint8Array[];
  tree: TreePayload;
  slots: Int32Array;
  ends: Int32Array[];
  positions: Int32Array;
  entanglement: number;
  gamma: number | null;
  correlation: number | null;
  notes: string[];
}

export const NAME_PITCH = 11;
export const HEAD = 44;
const MARGIN = 24;
const MATCHED_CLUSTERS = 60;

/** A tree on its side with its root on the right. */
class Mirrored extends Oriented {
  constructor(
    painter: Painter,
    private readonly width: number,
  ) {
    super(painter, true);
  }

  override xy(u: number, v: number): [number, number] {
    return [this.width - v, u];
  }

  override rect(u0: number, u1: number, v0: number, v1: number, fill: string, alpha?: number): void {
    super.rect(u0, u1, this.width - v1, this.width - v0, fill, alpha);
  }
}

/** The same nodes with some children exchanged, so that a clustering of the original still colours them. */
function turned({ payload, left, right }: Tree, turns: Uint8Array): Tree {
  const side = (own: Int32Array, other: Int32Array) => own.map((node, i) => (turns[i] ? other[i] : node));
  return new Tree({ ...payload, left: side(left, right), right: side(right, left) });
}

export function layOutTangle(scenes: Scene[], tangle: Tangle, width: number, height: number) {
  const names = Array.from(tangle.slots, (slot) => scenes[0].name(slot));
  const named = (height - HEAD - 6) / Math.max(scenes[0].n, scenes[1].n) >= NAME_PITCH - 1 && width > 420;
  const longest = named ? Math.max(...names.map((name) => textWidth(name, { size: 9.5 }))) : 0;
  const room = named ? Math.min(longest, roomForNames(Math.min(width * 0.14, 200)), width * 0.3) : 0;
  const base = (width * 0.8) / 2 - room - 8;
  const sides = scenes.map(({ tree }, side) => {
    const drawn = layOutTree(turned(tree, tangle.turns[side]), [HEAD, height - 6], [MARGIN, base]);
    const ys = Array.from(tangle.ends[side], (position) => drawn.leaves.pixel(position + 0.5));
    return { ...drawn, tree, centres: drawn.tree.centres, ys };
  });
  const labels = named ? names.map(shortener(names, room, { size: 9.5 })) : [];
  // The second tree's axis as it lies on the screen, for its handle.
  const mirrored = new HeightAxis(scenes[1].tree, "linear", [0, scenes[1].n], width - MARGIN, width - base);
  return { tangle, sides, names, labels, base, mirrored, width, from: base + room + (named ? 8 : 3) };
}

export type Layout = ReturnType<typeof layOutTangle>;

/** The second tree's cut. Each cluster wears the colour of the one that it shares most lines with. */
export function matchedClustering(scene: Scene, k: number, own: Clustering, tangle: Tangle): Clustering {
  const plain = new Clustering(scene, k);
  if (k > MATCHED_CLUSTERS) return plain;
  const shared = new Map<number, number>();
  tangle.slots.forEach((slot, line) => {
    const cell = own.groups[slot] * k + plain.groupAt(tangle.positions[line]);
    if (own.groups[slot] !== NOISE) shared.set(cell, (shared.get(cell) ?? 0) + 1);
  });
  const partners = new Array<number>(k).fill(-1);
  for (const [cell] of [...shared].sort((a, b) => b[1] - a[1])) {
    const [group, other] = [Math.floor(cell / k), cell % k];
    if (partners[other] < 0 && !partners.includes(group)) partners[other] = group;
  }
  let spare = own.count;
  return new Clustering(scene, k, {
    colors: partners.map((group) => own.color(group < 0 ? spare++ : group)),
  });
}

export function paintLine(painter: Painter, layout: Layout, line: number, stroke: string, alpha: number) {
  const { sides, from, width } = layout;
  const thickness = sides[0].leaves.step >= 6 ? 1.5 : 1;
  painter.path([from, sides[0].ys[line], width - from, sides[1].ys[line]], {
    stroke,
    alpha,
    width: thickness,
  });
}

export function paintTangle(
  painter: Painter,
  { store, theme }: Context,
  layout: Layout,
  cuts: { clustering: Clustering; k: number; height: number }[],
): void {
  const { tangle, sides, names, labels, base, width } = layout;
  const { selection, clustering: own } = store;
  const faded = (slot: number) => selection !== null && !selection.has(slot);
  const alpha = clamp(90 / tangle.slots.length, 0.3, 0.85);
  tangle.slots.forEach((slot, line) => {
    paintLine(
      painter,
      layout,
      line,
      own.color(own.groups[slot]),
      faded(slot) ? alpha / 6 : selection ? 1 : alpha,
    );
  });
  sides.forEach(({ tree, centres, leaves, heights, ys }, side) => {
    const { clustering, k, height } = cuts[side];
    const on = side ? new Mirrored(painter, width) : new Oriented(painter, true);
    const [inward, outward] = side ? (["right", "left"] as const) : (["left", "right"] as const);
    const line = heights.ofCut(k, height);
    on.text(fitted(tangle.labels[side], base), 10, base, { color: theme.text, bold: true, align: outward });
    paintBranches(on, sides[side], clustering, line, theme);
    if (!clustering.cut.nodes) paintCutLine(on, HEAD - 4, leaves.to, line, theme);
    clustering.nodes.forEach((node, group) => {
      if (tree.sizes[node] * leaves.step < 18) return;
      const [x, y] = on.xy(leaves.pixel(centres[node]), Math.min(line, heights.ofNode(node)));
      paintBadge(painter, x, y, clustering.name(group), clustering.color(group), theme);
    });
    labels.forEach((label, i) => {
      const style = { color: theme.text, size: 9.5, align: inward, alpha: faded(tangle.slots[i]) ? 0.35 : 1 };
      on.text(label, ys[i], base + 4, { ...style, whole: names[i] });
    });
  });
}
