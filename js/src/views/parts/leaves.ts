/** The leaf axis that the tree, the heatmaps and the icicle share: its strips, names and gestures. */

import type { Oriented } from "../../draw/oriented";
import type { Context } from "../../draw/plot";
import { clamp, Scale } from "../../draw/scale";
import { fitted, textWidth } from "../../draw/text";
import { inkOn } from "../../draw/theme";
import type { Annotation } from "../../model/payload";
import type { Span, Store } from "../../model/store";

/** Every view leaves these margins beside its leaves, so that stacked views line up. */
export const LEAVES_LEFT = 46;
export const LEAVES_RIGHT = 8;

const SMALLEST_NAME = 7;
const DEFAULT_STRIPS = 3;

export function leafScale({ viewport }: Store, from: number, to: number): Scale {
  return new Scale(viewport[0], viewport[1], from, to);
}

export function positionAt(leaves: Scale, pixel: number): number {
  return Math.floor(clamp(leaves.value(pixel), leaves.min, leaves.max - 1e-6));
}

/** The pixels of a slot's leaf, at least two of them. */
export function slotPixels({ scene }: Store, leaves: Scale, slot: number): Span {
  const [centre, half] = [leaves.pixel(scene.position(slot) + 0.5), Math.max(leaves.step / 2, 1)];
  return [centre - half, centre + half];
}

/**
 * The runs of equal value along the axis. `valueOf` gets a leaf, or all the leaves of a pixel, so the
 * cost follows the pixels.
 */
export function eachRun<Value>(
  leaves: Scale,
  valueIn: (start: number, end: number) => Value,
  visit: (from: number, to: number, value: Value) => void,
): void {
  const stride = Math.max(1, Math.floor(0.5 / leaves.step));
  const last = Math.ceil(leaves.max - 1e-6);
  let runStart = Math.floor(leaves.min);
  let value = valueIn(runStart, Math.min(runStart + stride, last));
  for (let start = runStart + stride; start < last; start += stride) {
    const next = valueIn(start, Math.min(start + stride, last));
    if (next === value) continue;
    visit(leaves.clamped(runStart), leaves.clamped(start), value);
    [runStart, value] = [start, next];
  }
  visit(leaves.clamped(runStart), leaves.to, value);
}

/** The clusters in view, each with its pixels. */
export function eachCluster(
  store: Store,
  leaves: Scale,
  visit: (from: number, to: number, group: number) => void,
) {
  eachRun(leaves, (start) => store.clustering.groupAt(start), visit);
}

export function paintClusterStrip(
  on: Oriented,
  { store }: Context,
  leaves: Scale,
  v0: number,
  v1: number,
): void {
  const { clustering } = store;
  eachRun(
    leaves,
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

export function stripAnnotations({ scene, display }: Store): Annotation[] {
  const { annotations } = scene.payload;
  const { strips } = display;
  return strips
    ? annotations.filter(({ name }) => strips.includes(name))
    : annotations.filter(({ simple }) => simple).slice(0, DEFAULT_STRIPS);
}

/** Fade the leaves that are not selected. */
export function veilUnselected(
  on: Oriented,
  context: Context,
  leaves: Scale,
  v0: number,
  v1: number,
  alpha = 0.72,
) {
  const { scene, selection } = context.store;
  if (!selection) return;
  eachRun(
    leaves,
    (start, end) => selection.touches(scene.slotAt(start), scene.slotAt(end - 1)),
    (from, to, selected) => selected || on.rect(from, to, v0, v1, context.theme.background, alpha),
  );
}

/** The pixels of whatever is hovered. */
export function hoveredPixels(store: Store, leaves: Scale): Span[] {
  const { hover } = store;
  if (!hover) return [];
  const spans = hover.leaves
    ? [hover.leaves.map((position) => leaves.pixel(position))]
    : hover.slots.map((slot) => slotPixels(store, leaves, slot));
  return spans
    .map(([from, to]): Span => [Math.max(from, leaves.from), Math.min(to, leaves.to)])
    .filter(([from, to]) => to > from);
}

export interface LeafNames {
  size: number;
  /** The length of the longest. */
  room: number;
  slots: number[];
}

/** The names in view, or null if they would overlap. */
export function leafNames({ scene }: Store, leaves: Scale, longest: number): LeafNames | null {
  if (leaves.step < SMALLEST_NAME || scene.isSample) return null;
  const size = Math.min(Math.floor(leaves.step * 2) / 2, 11);
  const first = Math.round(leaves.min);
  const slots = Array.from({ length: Math.round(leaves.max) - first }, (_, i) => first + i);
  const room = Math.max(...slots.map((slot) => textWidth(scene.name(slot), { size })));
  return { size, room: Math.min(Math.ceil(room), longest), slots };
}

export function paintLeafNames(
  on: Oriented,
  { store, theme }: Context,
  leaves: Scale,
  names: LeafNames,
  v: number,
) {
  const turned = on.horizontal ? {} : ({ rotate: -90, align: "right" } as const);
  for (const slot of names.slots) {
    const style = { color: theme.text, size: names.size, ...turned };
    on.text(fitted(store.scene.name(slot), names.room, style), leaves.pixel(slot + 0.5), v, style);
  }
}
