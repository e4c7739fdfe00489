/** Finding things by name. */

import { button } from "./controls";
import { fill, h } from "./dom";
import { formatCount } from "./format";
import { nameLabels } from "./names";

export const LISTED = 8;
const NAME_IN_LIST = 300;

/** Case and accents do not count. */
export const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The places of the `plain` names that hold every typed word: the exact ones first, then those that so begin. */
export function matching(names: string[], typed: string): number[] {
  const wanted = plain(typed.trim());
  const words = wanted.split(/\s+/);
  const ranks: number[][] = [[], [], [], []];
  names.forEach((name, place) => {
    if (!words.every((word) => name.includes(word))) return;
    ranks[name === wanted ? 0 : name.startsWith(wanted) ? 1 : name.includes(wanted) ? 2 : 3].push(place);
  });
  return ranks.flat();
}

/** `others` are names of the same kind, which show what these share. */
export function nameButtons(
  names: string[],
  choose: (place: number) => void,
  others: string[],
): HTMLElement[] {
  const label = nameLabels([...names, ...others], NAME_IN_LIST);
  return names.map((name, place) => {
    const element = button("", () => choose(place), name);
    fill(element, label(name));
    return element;
  });
}

export function searchField(label: string, oninput: () => void): HTMLInputElement {
  return h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
}

/** The arrows move from the field through the buttons, and Enter takes the first. Escape only closes the list. */
export function steer(element: HTMLElement, input: HTMLElement, list: HTMLElement, close: () => void): void {
  element.addEventListener("keydown", (event) => {
    if (list.hidden) return;
    const stops = [input, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  // Safari does not focus a clicked button, so the field would blur and close the list first.
  list.addEventListener("mousedown", (event) => event.preventDefault());
}

/** A panel over a view in which one of many names is chosen. The focus then goes back to the `opener`. */
export function askForColumn(opener: HTMLElement, names: string[], choose: (name: string) => void): void {
  const searched = names.map(plain);
  const list = h("div", { class: "cw-results" });
  const close = () => {
    panel.removeEventListener("focusout", closeOnLeaving);
    if (panel.matches(":focus-within")) opener.focus();
    panel.remove();
  };
  const closeOnLeaving = ({ relatedTarget }: FocusEvent) =>
    panel.contains(relatedTarget as Node | null) || close();
  const show = () => {
    const found = matching(searched, input.value);
    const listed = found.slice(0, LISTED).map((place) => names[place]);
    const take = (place: number) => {
      close();
      choose(listed[place]);
    };
    const rest = found.length - listed.length;
    const remark = rest ? `and ${formatCount(rest)} more` : !found.length && "No such column";
    fill(list, ...nameButtons(listed, take, names.slice(0, 20)), remark && h("small", {}, remark));
  };
  const input = searchField("Find a column", show);
  const panel = h("div", { class: "cw-panel cw-finder" }, input, list);
  panel.addEventListener("focusout", closeOnLeaving);
  steer(panel, input, list, close);
  show();
  opener.closest(".cw-view")?.append(panel);
  input.focus();
}
