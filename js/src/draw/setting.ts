import type { Setting } from "../model/payload";
import { menu } from "./controls";
import { h } from "./dom";

/** A keyword's control. Emptying a field takes the choice back. */
export function settingControl(
  { label, value, choices, control }: Setting,
  change: (to: unknown) => void,
): HTMLElement {
  if (control === "menu") return menu(label, choices, value, change);
  const kinds = {
    switch: { type: "checkbox", checked: Boolean(value) },
    number: { type: "number", step: "any", placeholder: "Auto", value: `${value ?? ""}` },
    names: { type: "text", placeholder: "99; -1", value: [value ?? []].flat().join("; ") },
  };
  const typed = () =>
    control === "names" ? input.value.split(";").map((each) => each.trim()) : input.valueAsNumber;
  const input: HTMLInputElement = h("input", {
    "aria-label": label,
    ...kinds[control],
    onchange: () => change(control === "switch" ? input.checked : input.value.trim() ? typed() : null),
  });
  return input;
}
