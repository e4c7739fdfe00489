import { checkbox, dropdown, field, menu, refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { type Context, follow } from "../../draw/plot";
import type { Display } from "../../model/picture";
import { stripAnnotations } from "../parts/leaves";
import { legend } from "../parts/rows";
import { stripChoices } from "../parts/strips";

const HEIGHT_SCALES: { value: Display["heightScale"]; label: string }[] = [
  { value: "linear", label: "Linear" },
  { value: "log", label: "Logarithmic" },
  { value: "rescaled", label: "0 to 25, as in SPSS" },
  { value: "even", label: "Evenly spaced" },
];

export function treeOptions(context: Context): HTMLElement {
  const { store, signal } = context;
  const content = () => {
    const { display } = store;
    const ofTree = [
      field(
        "Heights",
        menu("Height scale", HEIGHT_SCALES, display.heightScale, (heightScale) =>
          store.setDisplay({ heightScale }),
        ),
      ),
      checkbox("Horizontal", display.horizontal, (horizontal) => store.setDisplay({ horizontal })),
      checkbox("Boxes around clusters", display.boxes, (boxes) => store.setDisplay({ boxes })),
    ];
    return [...(store.scene.isFlat ? [] : ofTree), ...stripChoices(store)];
  };
  const element = dropdown("Style", content, signal);
  follow(context, [], () => {
    element.hidden = store.scene.isFlat && !store.scene.payload.annotations.length;
  });
  return element;
}

export function stripLegends(context: Context): HTMLElement {
  const { store } = context;
  const element = h("div", { class: "cw-legends" });
  follow(context, ["display"], () => refill(element, ...stripAnnotations(store).map(legend)));
  return element;
}
