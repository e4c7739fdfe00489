import { type Child, h } from "../draw/dom";

export const card = (...parts: Child[]) => h("section", { class: "cw-card" }, ...parts);

export const cardHead = (title: string, ...rest: Child[]) =>
  h("div", { class: "cw-card-head" }, h("h2", {}, title), ...rest);
