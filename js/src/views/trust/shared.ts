import { field } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatFixed } from "../../draw/format";
import type { Context } from "../../draw/plot";
import type { Scene } from "../../model/scene";
import type { Tree } from "../../model/tree";
import { menuChoice } from "../parts/choice";

const LINKAGE_GROUPS = ["Agglomerative", "Divisive"];

/** The scene under another tree, so that `Clustering` can cut and colour that one. */
export function withTree(scene: Scene, tree: Tree): Scene {
  return Object.create(scene, { tree: { value: tree }, n: { value: tree.sizes[tree.root] } });
}

/** A labelled number; `undefined` is pending. */
export function statistic(name: string, label: string, value: number | null | undefined, help: string) {
  const shown = h("b", { "data-stat": name, "data-value": value ?? undefined });
  shown.textContent = value === undefined ? "…" : formatFixed(value);
  return h("span", { title: help }, `${label} `, shown);
}

export const note = (...text: string[]) => h("p", { class: "cw-trust-notes" }, ...text);

/** The other side of a comparison: one that Python was `given`, or a method chosen from a menu. */
export function otherSide(context: Context, treesOnly: boolean, changed: () => void) {
  const { store, given = null } = context;
  const options = () =>
    (store.scene.setting("method")?.choices ?? []).filter(
      ({ group }) => !treesOnly || LINKAGE_GROUPS.includes(group),
    );
  const usual = () => {
    const own = store.scene.payload.header.method;
    const suits = (method: string) => method !== own && options().some(({ value }) => value === method);
    return ["average", "ward", "complete"].find(suits) ?? own;
  };
  const method = given ? null : menuChoice(context, "Compare with", { options, usual, changed });
  return {
    field: method && field("Against", method.element),
    args: () => ({ method: method?.value() ?? null, given }),
  };
}
