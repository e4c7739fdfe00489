import { menu } from "../../draw/controls";
import { h } from "../../draw/dom";
import { clamp } from "../../draw/scale";
import type { Scene } from "../../model/scene";
import { Selection } from "../../model/selection";
import type { Store } from "../../model/store";
import type { Tree } from "../../model/tree";

const LINKAGE_GROUPS = ["Agglomerative", "Divisive"];

/** The scene under another tree, so that `Clustering` can cut and colour that one. */
export function withTree(scene: Scene, tree: Tree): Scene {
  return Object.create(scene, { tree: { value: tree }, n: { value: tree.sizes[tree.root] } });
}

/** By input position, so that Python also selects the rows that a sampled scene does not hold. */
export function selectRows(store: Store, rows: Int32Array): void {
  store.showSelection(Selection.ofRows(store.scene, rows, null));
  store.host.share("selection", { rows }, true);
}

export const formatIndex = (value: number | null) => value?.toFixed(2).replace("-", "−") ?? "–";

/** A labelled number; `undefined` is pending. */
export function statistic(name: string, label: string, value: number | null | undefined, help: string) {
  const shown = h("b", { "data-stat": name, "data-value": value ?? undefined });
  shown.textContent = value === undefined ? "…" : formatIndex(value);
  return h("span", { title: help }, `${label} `, shown);
}

export const note = (...text: string[]) => h("p", { class: "cw-trust-notes" }, ...text);

export function wholeNumber(
  label: string,
  value: number,
  [min, max]: [number, number],
  change: (value: number) => void,
): HTMLInputElement {
  const onchange = () => {
    const wanted = Math.round(input.valueAsNumber);
    input.valueAsNumber = Number.isNaN(wanted) ? value : clamp(wanted, min, max);
    change(input.valueAsNumber);
  };
  const input = h("input", { type: "number", "aria-label": label, value, min, max, onchange });
  return input;
}

/** The other side of a comparison: one that Python was `given`, or a method chosen from a menu. */
export class OtherSide {
  private chosen: string | null = null;

  constructor(
    private readonly store: Store,
    private readonly treesOnly: boolean,
    readonly given: string | null = null,
  ) {}

  private get choices() {
    const setting = this.store.scene.setting("method");
    return (setting?.choices ?? []).filter(({ group }) => !this.treesOnly || LINKAGE_GROUPS.includes(group));
  }

  get args(): { method: string | null; given: string | null } {
    const { choices, given } = this;
    const own = this.store.scene.payload.header.method;
    const usual = ["average", "ward", "complete"].filter((method) => method !== own);
    const method = [this.chosen, ...usual].find((name) => choices.some(({ value }) => value === name));
    return { method: given ? null : (method ?? own), given };
  }

  menu(changed: () => void): HTMLElement | null {
    if (this.given) return null;
    return menu("Compare with", this.choices, this.args.method, (method) => {
      this.chosen = method as string;
      changed();
    });
  }
}
