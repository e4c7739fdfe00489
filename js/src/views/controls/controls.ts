import { h } from "../../draw/dom";
import type { Context } from "../../draw/plot";
import { header } from "./header";
import { readouts } from "./readouts";

export function controls(context: Context): HTMLElement {
  return h("div", { "data-view": "controls" }, header(context), readouts(context));
}
