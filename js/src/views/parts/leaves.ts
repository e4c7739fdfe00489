/** The leaf axis that the tree, the heatmaps and the icicle share, with its strips and names. */

import { range } from "d3-array";
import { longestOf, roomForNames, shortener } from "../../draw/names";
import type { Oriented } from "../../draw/oriented";
import { paper } from "../../draw/paper";
import type { Context, Wishes } from "../../draw/plot";
import { clamp, GappedScale } from "../../draw/scale";
import { textWidth } from "../../draw/text";
import { inkOn } from "../../draw/theme";
import type { Annotation } from "../../model/payload";
import type { Span, Store } from "../../model/store";
import { pinpointed } from "./rows";

/** Every view leaves these margins beside its leaves, so that stacked views line up. */
export const LEAVES_LEFT = 46;
export const LEAVES_RIGHT = 8;

export const CLUSTER_STRIP = 14;
export const ANNOTATION_STRIP = 11;

/** In pixels. A page is sharper than a screen. */
export const smallestName = () => (paper.isUp ? 5 : 7);
/** A figure grows to name this many leaves, or fewer if their names are only numbers. */
const MOST_NAMED = { byName: 400, byNumber: 100 };
const DEFAULT_STRIPS = 3;

type Visit<Value> = (from: number, to: number, value: Value) => void;

interface LeafNames {
  size: number;
  /** The length of the longest. */
  room: number;
  slots: number[];
  labels: string[];
}

export function stripAnnotations({ scene, display }: Store): Annotation[] {
  const { annotations } = scene.payload;
  const { strips } = display;
  return strips
    ? strips.flatMap((name) => annotations.find((each) => each.name === name) ?? [])
    : annotations.filter(({ simple }) => simple).slice(0, DEFAULT_STRIPS);
}

/** The margin that holds the names of the strips. Only a figure can widen it. */
export function leavesLeft(store: Store): number {
  const names = stripAnnotations(store).map(({ name }) => name);
  return clamp(longestOf(names, { size: 9.5 }) + 13, LEAVES_LEFT, roomForNames(LEAVES_LEFT));
}

/** The pixels along which a figure can name all the leaves in view, or 0 if they are too many. */
export function lengthToName({ scene, viewport }: Store): number {
  const count = viewport[1] - viewport[0];
  return count <= MOST_NAMED[scene.payload.names ? "byName" : "byNumber"] ? count * (count > 60 ? 9 : 11) : 0;
}

/** The wishes of a plot with leaves along one side, and `margin` pixels beside them. */
export function wishToName(store: Store, horizontal: () => boolean, margin: number, usual = 400): Wishes {
  return {
    width: () => (horizontal() ? 0 : lengthToName(store) + margin),
    height: () => Math.max(horizontal() ? lengthToName(store) + margin : 0, usual),
  };
}

/** The leaves in view, laid between two pixels. */
export class LeafAxis extends GappedScale {
  constructor(
    private readonly context: Context,
    from: number,
    to: number,
    gapsAt?: number[],
    gap?: number,
  ) {
    super(context.store.viewport, from, to, gapsAt, gap);
  }

  /**
   * The runs of equal value along the axis. `valueIn` gets a leaf, or all the leaves of a pixel, so the
   * cost follows the pixels.
   */
  eachRun<Value>(valueIn: (start: number, end: number) => Value, visit: Visit<Value>): void {
    const stride = Math.max(1, Math.floor((paper.isUp ? 0.25 : 0.5) / this.step));
    const last = Math.ceil(this.max - 1e-6);
    let runStart = Math.floor(this.min);
    let value = valueIn(runStart, Math.min(runStart + stride, last));
    for (let start = runStart + stride; start < last; start += stride) {
      const next = valueIn(start, Math.min(start + stride, last));
      if (next === value) continue;
      visit(this.clamped(runStart), this.clamped(start), value);
      [runStart, value] = [start, next];
    }
    visit(this.clamped(runStart), this.to, value);
  }

  /** The clusters in view, each with its pixels. */
  eachCluster(visit: Visit<number>, clustering = this.context.store.clustering): void {
    this.eachRun((start) => clustering.groupAt(start), visit);
  }

  paintClusterStrip(on: Oriented, v0: number, v1: number): void {
    const { clustering } = this.context.store;
    this.eachRun(
      (start) => clustering.labelAt(start),
      (from, to, group) => {
        const [color, name] = [clustering.color(group), clustering.name(group)];
        on.rect(from, to - (to - from > 4 ? 1 : 0), v0, v1, color);
        const style = { color: inkOn(color), size: 10, bold: true, align: "center" } as const;
        const [across, down] = on.xy(to - from, v1 - v0);
        const given = clustering.givenName(group);
        const text = [given && `${name} ${given}`, name].find(
          (each) => each && textWidth(each, style) + 2 <= across,
        );
        if (text && down >= 10) on.text(text, (from + to) / 2, (v0 + v1) / 2, style);
      },
    );
  }

  /** One strip an annotation, from `v` on. Returns where each lies. */
  paintAnnotations(on: Oriented, annotations: Annotation[], v: number): number[] {
    const { scene } = this.context.store;
    return annotations.map(({ groups, colors }, place) => {
      const [v0, v1] = [v + place * ANNOTATION_STRIP + 2, v + (place + 1) * ANNOTATION_STRIP];
      this.eachRun(
        (start) => groups[scene.slotAt(start)],
        (from, to, group) => on.rect(from, to, v0, v1, colors[group]),
      );
      return (v0 + v1) / 2;
    });
  }

  /** Fade the leaves that are not selected, and mark a few that are too thin to see. */
  veilUnselected(on: Oriented, v0: number, v1: number, alpha = 0.72): void {
    const { scene, selection } = this.context.store;
    if (!selection) return;
    this.eachRun(
      (start, end) => selection.touches(scene.slotAt(start), scene.slotAt(end - 1)),
      (from, to, selected) => selected || on.rect(from, to, v0, v1, this.context.theme.background, alpha),
    );
    if (this.step >= 3) return;
    for (const slot of pinpointed(this.context.store)) {
      const at = this.pixel(scene.position(slot) + 0.5);
      if (this.contains(at)) on.rect(at - 1, at + 1, v0, v1, this.context.theme.text, 0.8);
    }
  }

  /** The pixels of whatever is hovered; a row gets at least two. */
  hovered(): Span[] {
    const { hover, scene } = this.context.store;
    if (!hover) return [];
    const half = Math.max(this.step / 2, 1);
    const around = (centre: number) => [centre - half, centre + half];
    const spans = hover.leaves
      ? [hover.leaves.map((position) => this.pixel(position))]
      : hover.slots.map((slot) => around(this.pixel(scene.position(slot) + 0.5)));
    return spans
      .map(([from, to]): Span => [Math.max(from, this.from), Math.min(to, this.to)])
      .filter(([from, to]) => to > from);
  }

  /** The names in view, or null if they would overlap. */
  names(longest: number): LeafNames | null {
    const { scene } = this.context.store;
    if (this.step < smallestName() || scene.isSample) return null;
    const size = Math.min(Math.floor(this.step * 2) / 2, 11);
    const slots = range(Math.round(this.min), Math.round(this.max));
    const names = slots.map((slot) => scene.name(slot));
    const labels = names.map(shortener(names, roomForNames(longest), { size }));
    return { size, room: Math.ceil(longestOf(labels, { size })), slots, labels };
  }

  paintNames(on: Oriented, { size, slots, labels }: LeafNames, v: number): void {
    const { store, theme } = this.context;
    const turned = on.horizontal ? {} : ({ rotate: -90, align: "right" } as const);
    const style = { color: theme.text, size, ...turned };
    slots.forEach((slot, i) => {
      on.text(labels[i], this.pixel(slot + 0.5), v, { ...style, whole: store.scene.name(slot) });
    });
  }
}
