/** What the Profiles pages have in common. */

import { button } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { rampColor, type Theme } from "../../draw/theme";
import { Selection } from "../../model/selection";
import type { Store } from "../../model/store";
import { type Answer, followAnswer } from "../parts/answer";

export function followProfile<Value>(
  context: Context,
  name: string,
  changed: () => void,
  args?: () => object,
): Answer<Value> {
  return followAnswer<Value>(context, { name: `profile ${name}`, follows: "cut", args }, changed);
}

/** The arguments of a view that can be told which variables to show. */
export const chosenVariables =
  ({ chosen }: Context) =>
  () => ({ variables: chosen.variables ?? null });

/** The colour of a value from -1, low, to 1, high. */
export function diverging(theme: Theme, value: number): string {
  return rampColor(theme.diverging, Math.round(127.5 * (1 + value)) / 255);
}

export function remarks(...sentences: (string | false)[]): HTMLElement {
  return h("p", { class: "cw-profile-remarks" }, sentences.filter(Boolean).join(" "));
}

export function shownOf(shown: number, total: number): string | false {
  return shown < total && `The ${formatCount(shown)} most telling of ${formatCount(total)} are shown.`;
}

/** Makes a table's cell select the rows that Python says it counts. */
export function selectsRows(
  store: Store,
  cell: HTMLElement,
  label: string,
  name: string,
  args: object,
): void {
  const select = async () => {
    const { clustering } = store;
    const found = await store.request<{ rows: Int32Array }>(`profile ${name}`, args);
    if (found && clustering === store.clustering)
      store.select(Selection.ofRows(store.scene, found.rows, null));
  };
  const text = cell.textContent ?? "";
  fill(cell, button(text, select, `${text}: select ${label}`));
}
