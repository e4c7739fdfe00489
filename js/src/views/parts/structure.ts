/** Python's one verdict on whether the table has clusters. */

import { h } from "../../draw/dom";
import type { Context } from "../../draw/plot";
import { followAnswer } from "./answer";

export interface Structure {
  verdict: "none" | "weak" | "clear";
  title: string;
  evidence: string;
}

/** It is asked for once the picture is up, which therefore never waits for it. */
export function structureFlag(context: Context): HTMLElement {
  const element = h("span", { class: "cw-flag", "data-stat": "structure", hidden: true });
  const answer = followAnswer<Structure>(context, { name: "structure", follows: "scene" }, () => {
    const found = answer.value;
    element.hidden = !found;
    element.dataset.value = found?.verdict ?? "";
    element.textContent = found?.title ?? "";
    element.title = found ? `${found.title}: ${found.evidence}` : "";
  });
  return element;
}
