import { checkbox } from "../../draw/controls";
import { h } from "../../draw/dom";
import type { Store } from "../../model/store";
import { stripAnnotations } from "./leaves";

/** A box to tick for each annotation that can be a strip. */
export function stripChoices(store: Store): HTMLElement[] {
  const shown = () => stripAnnotations(store).map(({ name }) => name);
  const toggle = (name: string) => (on: boolean) => {
    const others = (store.display.strips ?? shown()).filter((other) => other !== name);
    store.setDisplay({ strips: on ? [...others, name] : others });
  };
  const boxes = store.scene.payload.annotations.map(({ name }) =>
    checkbox(name, shown().includes(name), toggle(name)),
  );
  return boxes.length ? [h("b", {}, "Strips"), ...boxes] : [];
}
