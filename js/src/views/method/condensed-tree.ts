/** HDBSCAN's hierarchy over the leaves. A branch narrows as it sheds rows, until it splits or fades out. */

import { bisectRight, max, min, quantile } from "d3-array";
import { h } from "../../draw/dom";
import { counted, formatNumber, roundTicks } from "../../draw/format";
import { Oriented } from "../../draw/oriented";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { Scale } from "../../draw/scale";
import type { Target, TipLine } from "../../draw/target";
import { NOISE } from "../../model/clustering";
import { memo } from "../../model/memo";
import type { CondensedPayload } from "../../model/payload";
import type { Scene } from "../../model/scene";
import type { Span } from "../../model/store";
import { paintSegment } from "../parts/branches";
import { LEAVES_RIGHT, LeafAxis, leavesLeft } from "../parts/leaves";
import { moveAlongLeaves } from "../parts/zoom";

const HEADROOM = 1.15;
/** A branch narrower than this many pixels gets no lines of its own. */
const LEAST_WIDTH = 2;

function branchesOf({ parents, births, starts, sizes }: CondensedPayload) {
  const branches = Array.from(parents, (parent, i) => ({
    parent,
    span: [starts[i], starts[i] + sizes[i]] as Span,
    size: sizes[i],
    // The root is last, and has no beginning.
    birth: parent === i ? Infinity : births[i],
    split: 0,
    // Where its stem stands among the leaves.
    joint: starts[i] + sizes[i] / 2,
    children: [] as number[],
  }));
  branches.forEach((branch, i) => {
    const joints = branch.children.map((child) => branches[child].joint);
    if (joints.length) branch.joint = ((min(joints) as number) + (max(joints) as number)) / 2;
    if (branch.parent === i) return;
    branches[branch.parent].children.push(i);
    branches[branch.parent].split = branch.birth;
  });
  return branches;
}

export function condensedTree(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Condensed tree", [
    { topics: ["cut", "viewport", "selection"], paint },
    { topics: ["hover", "viewport"], paint: paintHover },
  ]);

  const branchesIn = memo(branchesOf);
  const layOut = memo((scene: Scene, [start, end]: Span, width: number, height: number) => {
    const tree = scene.payload.tree.condensed;
    if (!tree) return null;
    const branches = branchesIn(tree);
    // The axis reaches past the highest split in view. A few remote rows would only flatten the rest.
    const lowest = branches.find(({ span }) => span[0] <= start + 1e-6 && span[1] >= end - 1e-6);
    const inView = tree.radii.filter((_, i) => tree.positions[i] >= start && tree.positions[i] < end);
    const top = HEADROOM * Math.max(lowest?.split ?? 0, quantile(inView, 0.95) ?? 0) || 1;
    const leaves = new LeafAxis(context, leavesLeft(store), width - LEAVES_RIGHT);
    return { tree, branches, leaves, up: new Scale(0, top, height - 1, 8) };
  });
  const layout = () => layOut(store.scene, store.viewport, plot.width, plot.height);
  type Layout = NonNullable<ReturnType<typeof layout>>;

  const radiusAt = ({ tree }: Layout, position: number) =>
    tree.radii[Math.max(bisectRight(tree.positions, position) - 1, 0)];

  /** The shape of some leaves: from a radius down to where each of them leaves the tree. */
  function shape(at: Layout, [start, end]: Span, from: number): number[] {
    const { tree, leaves, up } = at;
    const points = [leaves.clamped(start), up.clamped(from)];
    const [first, last] = [Math.max(start, leaves.min), Math.min(end, leaves.max)];
    for (let i = bisectRight(tree.positions, first) - 1; tree.positions[i] < last; i++) {
      const y = up.clamped(Math.min(tree.radii[i], from));
      const next = Math.min(tree.positions[i + 1] ?? end, end);
      points.push(leaves.clamped(Math.max(tree.positions[i], start)), y, leaves.clamped(next), y);
    }
    return [...points, leaves.clamped(end), up.clamped(from)];
  }

  function paintAxis(on: Oriented, { leaves, up }: Layout): void {
    const { theme } = context;
    for (const { value, label } of roundTicks(0, up.max, Math.max(up.length / 42, 2))) {
      const y = up.pixel(value);
      on.rect(leaves.from, leaves.to, y, y, theme.grid);
      on.text(label, leaves.from - 5, Math.min(y, up.from - 5), {
        color: theme.muted,
        size: 10,
        align: "right",
      });
    }
    on.text("Radius", 7, (up.from + up.to) / 2, { color: theme.text, align: "center", rotate: -90 });
  }

  /** The lines of a dendrogram, in a cluster's colour from where it begins. */
  function paintLines(on: Oriented, at: Layout): void {
    const { branches, leaves, up } = at;
    const { clustering } = store;
    const width = branches.length > 40 ? 1 : 2;
    for (const { children, span, size, birth, split, joint } of branches) {
      if (size * leaves.step < LEAST_WIDTH || span[1] <= leaves.min || span[0] >= leaves.max) continue;
      const group = clustering.groupAt(joint);
      const isHeld = group !== NOISE && (clustering.size(group) >= size || branches.length === 1);
      const color = isHeld ? clustering.color(group) : context.theme.line;
      const line = (u0: number, u1: number, v0: number, v1: number) =>
        paintSegment(on, { u0, u1, v0, v1, merge: 0 }, width, color);
      const [x, y] = [leaves.pixel(joint), up.clamped(split || radiusAt(at, joint))];
      const ends = children.map((child) => leaves.clamped(branches[child].joint)).sort((a, b) => a - b);
      if (ends.length && split <= up.max) line(ends[0], ends[ends.length - 1], y, y);
      if (leaves.contains(x) && y > up.to) line(x, x, up.clamped(birth), y);
    }
  }

  function paint(painter: Painter): void {
    const at = layout();
    if (!at) return;
    const { clustering, scene } = store;
    const { branches, leaves, up } = at;
    const { background } = context.theme;
    const on = new Oriented(painter, false);
    const fill = (points: number[], color: string, alpha = 1) =>
      painter.path(points, { fill: color, alpha, closed: true });
    paintAxis(on, at);
    fill(shape(at, [0, scene.n], Infinity), clustering.color(NOISE), 0.2);
    for (const group of clustering.inLeafOrder) {
      const [start, end] = clustering.span(group);
      if (end <= leaves.min || start >= leaves.max) continue;
      const own = branches.find(({ span }) => span[0] <= start && span[1] >= end);
      const points = shape(at, [start, end], own?.birth ?? Infinity);
      fill(points, background);
      fill(points, clustering.color(group), 0.4);
    }
    for (const { span, size, birth } of branches.slice(0, -1)) {
      for (const edge of size * leaves.step < 2 * LEAST_WIDTH ? [] : span) {
        const [x, foot] = [leaves.pixel(edge), Math.max(radiusAt(at, edge - 1), radiusAt(at, edge))];
        if (leaves.contains(x) && foot < birth)
          on.rect(x - 0.5, x + 0.5, up.clamped(birth), up.clamped(foot), background);
      }
    }
    paintLines(on, at);
    leaves.veilUnselected(on, up.to, up.from);
  }

  function paintHover(painter: Painter): void {
    const at = layout();
    for (const [from, to] of at?.leaves.hovered() ?? [])
      painter.rect(from, 8, to - from, plot.height - 8, context.theme.text, to - from < 4 ? 0.6 : 0.1);
  }

  function targetAt({ x, y }: Point): Target | null {
    const at = layout();
    if (!at?.leaves.contains(x)) return null;
    const { clustering, scene } = store;
    const [position, radius] = [at.leaves.cellAt(x), at.up.value(y)];
    const branch = at.branches.find(
      ({ span, birth }) => span[0] <= position && position < span[1] && radius < birth,
    );
    if (!branch || radius < radiusAt(at, position)) return null;
    const lines: TipLine[] = [];
    if (branch.birth < Infinity) lines.push(["Apart below radius", formatNumber(branch.birth)]);
    if (branch.split) lines.push(["Splits at", formatNumber(branch.split)]);
    const group = clustering.groupAt(position);
    const size = group === NOISE ? 0 : clustering.size(group);
    const rows = (count: number) => counted(count, scene.payload.noun);
    if (size === branch.size || (size && clustering.count === 1))
      return { group, title: `${clustering.title(group)}: ${rows(size)}`, lines };
    return { leaves: branch.span, title: `Branch: ${rows(branch.size)}`, lines };
  }

  const drag = moveAlongLeaves(plot, store, () => (layout() as Layout).leaves);
  plot.listen({ hover: targetAt, click: "select", drag });
  // The rail's place is kept, so that the leaves line up with the strips below.
  return h("div", { class: "cw-beside" }, plot.element, h("div", { class: "cw-rail" }));
}
