/** The first step: a file of one's own, or a bundled table. */

import { button } from "../draw/controls";
import { h } from "../draw/dom";
import { formatCount } from "../draw/format";
import type { Offer, Send } from "./page";

export function opening({ limit, examples }: Offer, send: Send, take: (files: File[]) => void): HTMLElement {
  const input = h("input", {
    type: "file",
    hidden: true,
    onchange: () => {
      take([...(input.files ?? [])]);
      input.value = ""; // So that the same file, corrected, can be chosen again.
    },
  });
  const choose = button("Choose a file", () => input.click());
  choose.className = "cw-primary";
  return h(
    "div",
    { class: "cw-opening" },
    h("h2", {}, "Find the groups in a table"),
    h("p", {}, "One row for each case, and one column for each thing measured."),
    h(
      "div",
      { class: "cw-drop" },
      h("b", {}, "Drop a file here"),
      choose,
      input,
      h("p", {}, `CSV, text, Excel, SPSS, Stata, ARFF or Parquet, up to ${formatCount(limit / 1e6)} MB`),
      h("small", {}, "The file is kept in memory only, until you close this page."),
    ),
    h("h3", {}, "Or try an example"),
    h(
      "div",
      { class: "cw-examples" },
      ...examples.map(({ name, title, text }) =>
        h(
          "button",
          { type: "button", onclick: () => send({ type: "example", name }) },
          h("b", {}, title),
          h("small", {}, text),
        ),
      ),
    ),
  );
}
