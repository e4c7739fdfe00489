import { h } from "../../draw/dom";
import { formatCount } from "../../draw/format";

/** Words among a view's tools that also stand in its figure. */
export const subtitle = (text = "") => h("span", { class: "cw-subtitle" }, text);

/** Says so when a view has room for only some of the variables. */
export function someOf(shown: number, all: number): string {
  return shown < all ? `${formatCount(shown)} of ${formatCount(all)} variables` : "";
}

/** A view's root: its title and controls in one line, over its content. */
export function section(
  name: string,
  title: string,
  tools: (Node | string)[],
  ...content: Node[]
): HTMLElement {
  const bar = h("div", { class: "cw-tools" }, h("h3", {}, title), ...tools);
  return h("section", { class: "cw-view", "data-view": name }, bar, ...content);
}

/** One view made of sections that stand side by side where there is room. */
export function panes(name: string, notice: HTMLElement | null, ...sections: HTMLElement[]): HTMLElement {
  return h("section", { class: "cw-view cw-panes", "data-view": name }, ...sections, notice);
}
