import type { Oriented } from "../../draw/oriented";
import { Scale } from "../../draw/scale";
import type { Theme } from "../../draw/theme";
import { type Clustering, NOISE } from "../../model/clustering";
import type { Span } from "../../model/store";
import type { Tree } from "../../model/tree";
import { HeightAxis } from "./height-axis";

/** A merge's crossbar, or the stem from a merge down to one child. */
interface Segment {
  u0: number;
  u1: number;
  v0: number;
  v1: number;
  merge: number;
  /** A stem's child. It is `folded` if it is a branch too narrow to open. */
  child?: number;
  folded?: boolean;
}

/** Branches narrower than this many pixels are drawn as one stem. */
const FOLD_PIXELS = 2;

/** The visible segments. Their number follows the pixels, not the leaves, and no cut changes them. */
export function layOutBranches(tree: Tree, leaves: Scale, heights: HeightAxis): Segment[] {
  const segments: Segment[] = [];
  const drawn = new Set<number>();
  const tallest = new Map<number, Segment>();
  const add = (segment: Segment) => {
    const { u0, u1, v0, v1 } = segment;
    const key = [u0, u1, v0, v1].reduce((sum, pixel) => sum * 8192 + Math.round(2 * pixel), 0);
    if (!drawn.has(key)) segments.push(segment);
    drawn.add(key);
  };
  const stack = [tree.root];
  for (let merge = stack.pop(); merge !== undefined; merge = stack.pop()) {
    const left = tree.left[merge - tree.tips];
    const right = tree.right[merge - tree.tips];
    const v = heights.ofNode(merge);
    const u0 = leaves.clamped(tree.centres[left]);
    const u1 = leaves.clamped(tree.centres[right]);
    if (u1 - u0 >= 0.5 && v > heights.root) add({ u0, u1, v0: v, v1: v, merge });
    for (let side = 0; side < 2; side++) {
      const child = side ? right : left;
      if (tree.end(child) <= leaves.min || tree.starts[child] >= leaves.max) continue;
      const u = leaves.pixel(tree.centres[child]);
      const open = child >= tree.tips && tree.sizes[child] * leaves.step >= FOLD_PIXELS;
      if (open) stack.push(child);
      if (!leaves.contains(u)) continue;
      if (open) {
        const end = heights.ofNode(child);
        if (Math.round(2 * end) !== Math.round(2 * v)) add({ u0: u, u1: u, v0: v, v1: end, merge, child });
      } else if (v < (tallest.get(Math.round(2 * u))?.v0 ?? Infinity)) {
        const folded = child >= tree.tips;
        tallest.set(Math.round(2 * u), { u0: u, u1: u, v0: v, v1: heights.base, merge, child, folded });
      }
    }
  }
  return [...tallest.values(), ...segments];
}

/** A tree as it lies in a plot. */
interface Branches {
  tree: Tree;
  leaves: Scale;
  segments: Segment[];
}

/** A whole tree on a linear axis, between two pixels along its leaves and two from its root to its base. */
export function layOutTree(tree: Tree, along: Span, [root, base]: Span) {
  const leaves = new Scale(...tree.span(tree.root), ...along);
  const heights = new HeightAxis(tree, "linear", tree.span(tree.root), root, base);
  return { tree, leaves, heights, segments: layOutBranches(tree, leaves, heights) };
}

export function branchWidth(leaves: Scale, ratio: number): number {
  return Math.max(Math.floor((leaves.step >= 14 ? 2 : leaves.step >= 4 ? 1.5 : 1) * ratio), 1) / ratio;
}

export function paintSegment(on: Oriented, { u0, u1, v0, v1 }: Segment, width: number, color: string) {
  const half = width / 2;
  on.rect(u0 - half, u1 + half, Math.min(v0, v1) - half, Math.max(v0, v1) + half, color);
}

/** Each cluster's branches in its colour, up to the cut line; what the cut undoes, in grey. */
export function paintBranches(
  on: Oriented,
  branches: Branches,
  clustering: Clustering,
  line: number,
  theme: Theme,
) {
  const { tree, leaves, segments } = branches;
  const { ratio } = on.painter;
  const width = branchWidth(leaves, ratio);
  // The few branches that a coarse cut undoes carry the picture, however fine the leaves are.
  const bold = clustering.count <= 30 ? Math.max(width, Math.floor(1.5 * ratio) / ratio) : width;
  for (const segment of segments) {
    const { merge, child, folded, v0, v1 } = segment;
    const whole = clustering.groupHolding(merge);
    let below = child === undefined ? NOISE : clustering.groupHolding(child);
    if (folded) below = clustering.groupAt(tree.centres[child as number]);
    if (whole !== NOISE) {
      paintSegment(on, segment, width, clustering.color(whole));
    } else if (below === NOISE) {
      paintSegment(on, segment, bold, theme.line);
    } else {
      // A cut edited branch by branch has no one line, so each stem gets a tick of its own.
      const edited = Boolean(clustering.cut.nodes);
      const change = edited ? (v0 + v1) / 2 : Math.min(Math.max(line, v0), v1);
      paintSegment(on, { ...segment, v1: change }, bold, theme.line);
      paintSegment(on, { ...segment, v0: change }, bold, clustering.color(below));
      if (edited && !folded)
        on.rect(segment.u0 - 6, segment.u0 + 6, change - 0.75, change + 0.75, theme.text);
    }
  }
}

/** The node whose crossbar or stem is within a few pixels of a point. */
export function nodeNear(segments: Segment[], u: number, v: number): number | null {
  let [nearest, least]: [number | null, number] = [null, 5];
  for (const { u0, u1, v0, v1, merge, child } of segments) {
    const across = Math.max(u0 - u, u - u1, 0);
    const along = Math.max(Math.min(v0, v1) - v, v - Math.max(v0, v1), 0);
    const distance = Math.hypot(across, along);
    if (distance < least) [nearest, least] = [child ?? merge, distance];
  }
  return nearest;
}
