/** The first step: a file of one's own, or a bundled table. */

import { button } from "../draw/controls";
import { fill, h } from "../draw/dom";
import { formatCount } from "../draw/format";
import type { Earlier, Offer, Send } from "./page";

const card = ({ title, text }: Earlier, onclick: () => void) =>
  h("button", { type: "button", onclick }, h("b", {}, title), h("small", {}, text));

export function fileChooser(text: string, take: (files: File[]) => void): HTMLElement[] {
  const input = h("input", {
    type: "file",
    hidden: true,
    onchange: () => {
      take([...(input.files ?? [])]);
      input.value = ""; // So that the same file, corrected, can be chosen again.
    },
  });
  const choose = button(text, () => input.click());
  choose.className = "cw-primary";
  return [choose, input];
}

export function opening({ limit, examples, isApp }: Offer, send: Send, take: (files: File[]) => void) {
  const earlier = h("div", { class: "cw-earlier" });
  const element = h(
    "div",
    { class: "cw-opening" },
    h("h2", {}, "Find the groups in a table"),
    h("p", {}, "One row for each case, and one column for each thing measured."),
    h(
      "div",
      { class: "cw-drop" },
      h("b", {}, "Drop a file here"),
      ...fileChooser("Choose a file", take),
      h(
        "p",
        {},
        `CSV, text, Excel, SPSS, Stata, ARFF, Parquet or a saved analysis, up to ${formatCount(limit / 1e6)} MB`,
      ),
      isApp &&
        h(
          "small",
          {},
          "Your work is kept in memory. It outlasts a reload, and ends within an hour of closing this page.",
        ),
    ),
    earlier,
    h("h3", {}, "Or try an example"),
    h(
      "div",
      { class: "cw-examples" },
      ...examples.map((each) => card(each, () => send({ type: "example", name: each.name }))),
    ),
  );
  function show(works: Earlier[]): void {
    const cards = works.map((each, to) => card(each, () => send({ type: "return", to })));
    earlier.hidden = !works.length;
    fill(earlier, h("h3", {}, "Go back to your work on"), h("div", { class: "cw-examples" }, ...cards));
  }
  return { element, show };
}
