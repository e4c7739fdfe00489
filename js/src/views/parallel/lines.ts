import { button } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { type Context, follow, succession } from "../../draw/plot";
import { curves } from "./curves";
import { parallel } from "./parallel";

/** Each row as a line: across parallel axes or, where the variables are a sequence, on one shared axis. */
export function lines(context: Context, inGrid = false): HTMLElement {
  const { store, chosen } = context;
  const element = h("section", { class: "cw-view", "data-view": "parallel" });
  const renew = succession(context);
  let shown = "";

  function update(): void {
    const isSeries = store.scene.payload.series !== null;
    const asCurves = isSeries && Boolean(chosen.curves ?? !chosen.variables);
    if (shown === `${isSeries} ${asCurves}`) return;
    shown = `${isSeries} ${asCurves}`;
    const turn = () => {
      chosen.curves = !asCurves;
      update();
      element.querySelector<HTMLElement>(".cw-turn")?.focus();
    };
    const help = asCurves ? "An axis for each variable" : "Curves on one axis";
    const other = isSeries
      ? Object.assign(button(asCurves ? "Axes" : "Curves", turn, help), { className: "cw-turn" })
      : null;
    fill(element, ...(asCurves ? curves(renew(), other) : parallel(renew(), other, inGrid)));
  }
  follow(context, [], update);
  return element;
}
