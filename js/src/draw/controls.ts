import { fill, h } from "./dom";

export interface Option<Value> {
  value: Value;
  label: string;
  group?: string;
}

/** Given the `select` of an earlier call, it fills that again. */
export function menu<Value>(
  label: string,
  options: Option<Value>[],
  current: Value,
  choose: (value: Value) => void,
  select = h("select", { "aria-label": label, title: label }),
): HTMLSelectElement {
  fill(select);
  select.onchange = () => choose(options[elements.indexOf(select.selectedOptions[0])].value);
  const groups = new Map<string, HTMLElement>();
  const elements = options.map(({ value, label: text, group }) => {
    const selected = JSON.stringify(value) === JSON.stringify(current);
    if (group && !groups.has(group)) groups.set(group, select.appendChild(h("optgroup", { label: group })));
    return (groups.get(group ?? "") ?? select).appendChild(
      h("option", { value: `${value}`, selected }, text),
    );
  });
  return select;
}

export function button(text: string, onclick: () => void, label?: string): HTMLButtonElement {
  return h("button", { type: "button", onclick, "aria-label": label, title: label }, text);
}

export function checkbox(text: string, checked: boolean, change: (checked: boolean) => void): HTMLElement {
  const input = h("input", { type: "checkbox", checked, onchange: () => change(input.checked) });
  return h("label", { class: "cw-check" }, input, h("span", {}, text));
}

export function field(text: string, control: HTMLElement): HTMLElement {
  return h("label", { class: "cw-field" }, h("span", {}, text), control);
}

/** A button that opens a panel. `content` runs at each opening; leaving it, or Escape, closes it. */
export function dropdown(
  text: string | HTMLElement,
  content: (close: () => void) => (HTMLElement | false)[],
  signal: AbortSignal,
): HTMLElement {
  const panel = h("div", { class: "cw-panel", hidden: true, tabindex: -1 });
  const show = (open: boolean) => {
    if (!open && panel.matches(":focus-within")) opener.focus({ preventScroll: true });
    opener.ariaExpanded = String(open);
    panel.hidden = !open;
    fill(panel, ...(open ? content(() => show(false)) : []));
    if (!open) return;
    panel.style.left = "0";
    const bounds = (element.closest(".cw") ?? document.body).getBoundingClientRect();
    const { right, top } = panel.getBoundingClientRect();
    panel.style.left = `${Math.min(bounds.right - right - 4, 0)}px`;
    panel.style.maxHeight = `${Math.max(Math.min(bounds.bottom - top - 8, 440), 200)}px`;
  };
  const opener = h(
    "button",
    {
      type: "button",
      class: "cw-opener",
      "aria-expanded": "false",
      onclick: () => show(Boolean(panel.hidden)),
    },
    text,
  );
  const onkeydown = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || panel.hidden) return;
    event.stopPropagation();
    show(false);
  };
  const onfocusout = ({ relatedTarget }: FocusEvent) => {
    if (!panel.hidden && relatedTarget instanceof Node && !element.contains(relatedTarget)) show(false);
  };
  const element = h("div", { class: "cw-dropdown", onkeydown, onfocusout }, opener, panel);
  const closeFromOutside = (event: Event) => {
    if (!panel.hidden && !event.composedPath().includes(element)) show(false);
  };
  document.addEventListener("pointerdown", closeFromOutside, { capture: true, signal });
  return element;
}

/** Replace controls by new ones, keeping the keyboard focus on the one with the same label. */
export function refill(element: HTMLElement, ...children: (HTMLElement | false | null)[]): void {
  const focused = element.isConnected && element.querySelector(":focus")?.ariaLabel;
  fill(element, ...children);
  if (!focused) return;
  [...element.querySelectorAll<HTMLElement>("[aria-label]")]
    .find((each) => each.ariaLabel === focused)
    ?.focus();
}
