/**
 * Controls that keep what the user chose apart from what they show. A default never turns into a choice,
 * and a choice that the present scene cannot honour waits, and applies again when it can.
 */

import { menu, type Option } from "../../draw/controls";
import { h } from "../../draw/dom";
import type { Context } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import type { Span, Topic } from "../../model/store";

interface MenuRules<Value> {
  /** A function is asked again for each new scene, and on these `topics`. */
  options: Option<Value>[] | (() => Option<Value>[]);
  topics?: Topic[];
  /** The default, if it is not the first option. */
  usual?(): Value;
  changed(): void;
}

export function menuChoice<Value>(context: Context, label: string, rules: MenuRules<Value>) {
  const { chosen } = context;
  const options = () => (Array.isArray(rules.options) ? rules.options : rules.options());
  const value = (): Value => {
    const offered = options().find((option) => option.value === chosen[label]);
    return offered ? offered.value : (rules.usual?.() ?? options()[0].value);
  };
  const choose = (wanted: Value) => {
    chosen[label] = wanted;
    rules.changed();
  };
  const element = menu(label, options(), value(), choose);
  context.store.on(
    rules.topics ?? [],
    () => menu(label, options(), value(), choose, element),
    context.signal,
  );
  return { element, value };
}

interface NumberRules {
  range(): Span;
  usual(): number;
  changed(): void;
}

/** A field for a whole number; emptied, it goes back to its default. Call `show` when that has changed. */
export function numberChoice({ chosen }: Context, label: string, { range, usual, changed }: NumberRules) {
  const typed = () => (chosen[label] ?? null) as number | null;
  const value = () => clamp(typed() ?? usual(), ...range());
  const show = () => Object.assign(element, { min: range()[0], max: range()[1], value: value() });
  const onchange = () => {
    chosen[label] = element.value ? clamp(Math.round(element.valueAsNumber), ...range()) : null;
    show();
    changed();
  };
  const element = h("input", { type: "number", "aria-label": label, onchange });
  show();
  return { element, typed, value, show };
}
