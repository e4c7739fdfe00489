/** What the views that draw individual rows have in common. */

import { menu } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatNumber } from "../../draw/format";
import { nameLabels } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { RowLayer, type RowMarks } from "../../draw/row-layer";
import type { Target, TipLine } from "../../draw/target";
import { tint } from "../../draw/theme";
import type { Annotation } from "../../model/payload";
import type { Column, Scene } from "../../model/scene";
import { Selection } from "../../model/selection";
import type { Store } from "../../model/store";

/** Past this many groups, their means and outlines would hide the rows. */
export const MOST_SUMMARISED = 24;

const TIP_VARIABLES = 8;
const MOST_PINPOINTED = 10;
const CROWD = 100;
const TEXT_BLOCK = 200;

/** Paints all rows, faded behind the selected ones if there are any. Returns false while unfinished. */
export function rowPainter(store: Store): (painter: Painter, marks: RowMarks, alpha?: number) => boolean {
  const [all, selected] = [new RowLayer(), new RowLayer()];
  return (painter, marks, alpha = 1) => {
    const { scene, selection, grouping } = store;
    const finished = all.paint(painter, marks, scene.shuffled, grouping, selection ? 0.14 : alpha);
    return (
      (!selection || selected.paint(painter, marks, selection.slots, grouping, 1, store.selecting)) &&
      finished
    );
  };
}

/** Some of the rows' names, from which to tell what the names of others share. */
export function typicalNames({ scene }: Store): string[] {
  return Array.from(scene.shuffled.subarray(0, 20), (slot) => scene.name(slot));
}

/** A few selected rows among many, which would be specks unless they were marked. */
export function pinpointed({ scene, selection }: Store): Int32Array {
  const isFew = selection && selection.slots.length <= MOST_PINPOINTED && scene.slots > CROWD;
  return isFew ? selection.slots : new Int32Array();
}

/** By input position, so that Python also selects the rows that a sampled scene does not hold. */
export function selectRows(store: Store, rows: Int32Array): void {
  store.showSelection(Selection.ofRows(store.scene, rows, null));
  store.host.share("selection", { rows }, true);
}

type Texts = { first: number; texts: string[] } | null;

const textBlocks = new WeakMap<Scene, Map<number, Promise<Texts>>>();

/** Asked for with its neighbours. A tooltip does without, rather than report that Python could not say. */
async function textOf({ scene, host }: Store, slot: number): Promise<TipLine[]> {
  const blocks = textBlocks.get(scene) ?? new Map<number, Promise<Texts>>();
  textBlocks.set(scene, blocks);
  const first = slot - (slot % TEXT_BLOCK);
  if (!blocks.has(first))
    blocks.set(
      first,
      host.request<Texts>("texts", { first, count: TEXT_BLOCK }, "texts").catch(() => null),
    );
  const sent = await blocks.get(first);
  if (!sent) blocks.delete(first);
  const text = sent?.texts[slot - sent.first];
  return text ? [[`“${text}”`, ""]] : [];
}

/** A row with its cluster, annotations and values; null for no row. */
export function rowTarget(store: Store, slot: number | null, columns = store.scene.variables): Target | null {
  if (slot === null) return null;
  const { scene, clustering } = store;
  const lines: TipLine[] = [
    ["Cluster", clustering.givenName(clustering.groups[slot]) ?? clustering.name(clustering.groups[slot])],
  ];
  for (const { name, names, groups } of scene.payload.annotations.slice(0, 4))
    lines.push([name, names[groups[slot]]]);
  if (scene.payload.hasTexts)
    return { slots: [slot], title: scene.name(slot), lines, late: textOf(store, slot) };
  for (const { name, values, levels } of columns.slice(0, TIP_VARIABLES))
    lines.push([name, levels?.[values[slot] - 1] ?? formatNumber(values[slot], 5)]);
  return { slots: [slot], title: scene.name(slot), lines };
}

export function legend({ name, names, colors }: Omit<Annotation, "groups" | "simple">): HTMLElement {
  const label = nameLabels(names, 130, { size: 11 });
  const entries = names.map((each, group) => {
    const swatch = h("i");
    tint(swatch, colors[group]);
    return h("span", {}, swatch, label(each));
  });
  return h("div", { class: "cw-legend" }, h("b", {}, name), ...entries);
}

/** The legend of the annotation that rows are coloured by, if any. */
export function colorLegend({ scene, display }: Store): HTMLElement | null {
  const annotation = scene.payload.annotations.find(({ name }) => name === display.colorBy);
  return annotation ? legend(annotation) : null;
}

export function colorMenu(store: Store): HTMLElement | null {
  const { annotations } = store.scene.payload;
  if (!annotations.length) return null;
  const options = [
    { value: null as string | null, label: "By cluster" },
    ...annotations.map(({ name }) => ({ value: name, label: `By ${name}` })),
  ];
  return menu("Colour", options, store.display.colorBy, (colorBy) => store.setDisplay({ colorBy }));
}

/** A fixed nudge within a category's band, so that its rows do not all fall on one point. */
export function spread({ levels }: Column, slot: number, axis = 0): number {
  return levels ? 0.3 * (((slot * (axis ? 0.5698403 : 0.7548777)) % 1) - 0.5) : 0;
}
