import { h } from "../../draw/dom";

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
