/** The last step: a file of new rows, placed in the explorer's clusters and compared with the old rows. */

import { button, field, menu, refill } from "../draw/controls";
import { h } from "../draw/dom";
import { formatCount, formatPercent } from "../draw/format";
import { card, cardHead } from "./card";
import { problem } from "./checking";
import { fileChooser } from "./opening";
import type { Found, Scored, Send } from "./page";

const FORMATS = { csv: "CSV", xlsx: "Excel", sav: "SPSS" };

const notes = (texts: string[]) => texts.filter(Boolean).map((text) => h("p", {}, text));

function table(kind: string, headings: string[], rows: (string | HTMLElement)[][]): HTMLElement | false {
  return (
    rows.length > 0 &&
    h(
      "table",
      { class: kind },
      h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)))),
      h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))))),
    )
  );
}

/** A bar for each new share, with a mark where it stood before. */
function shares({ shares: all }: Found): HTMLElement | false {
  const widest = Math.max(...all.flatMap((each) => [each.before, each.now]));
  const rows = all.map(({ title, color, rows, before, now }) => {
    const [bar, mark] = [h("i"), h("b", { title: "Before" })];
    Object.assign(bar.style, { width: formatPercent(now / widest), background: color ?? "var(--cw-line)" });
    mark.style.left = formatPercent(before / widest);
    return [
      title,
      formatCount(rows),
      formatPercent(before),
      formatPercent(now),
      h("div", { class: "cw-share" }, bar, mark),
    ];
  });
  return table("cw-shares", ["Cluster", "Rows", "Before", "New", "New, with before marked"], rows);
}

function findings(found: Found): (HTMLElement | false)[] {
  const shifts = table("cw-shifts", ["Cluster", "Variable", "Before", "New", "Shift (sd)"], found.shifts);
  const doubtful = table("cw-doubtful", ["Row", "Cluster", "Why"], found.doubtful);
  return [
    found.shares.length > 0 && card(cardHead("Shares"), shares(found), ...notes(found.sharesNotes)),
    found.shiftsNote !== "" && card(cardHead("Profiles"), ...notes([found.shiftsNote]), shifts),
    doubtful && card(cardHead("Rows to look at"), doubtful),
  ];
}

export function scoring(send: Send, take: (files: File[]) => void) {
  const element = h("div", { class: "cw-checking cw-scoring" });

  function show(scored: Scored | null): void {
    if (!scored) {
      refill(
        element,
        h(
          "div",
          { class: "cw-opening" },
          h("h2", {}, "Place new rows in these clusters"),
          h("p", {}, "The file needs the columns that were clustered on, in any order."),
          h(
            "div",
            { class: "cw-drop" },
            h("b", {}, "Drop a file here"),
            ...fileChooser("Choose new rows", take),
          ),
        ),
      );
      return;
    }
    const { found, sheets, sheet } = scored;
    const [another, input] = fileChooser("Choose another file", take);
    another.className = "";
    const options = sheets.map((value) => ({ value, label: value }));
    const sheetMenu = menu("Sheet", options, sheet, (sheet) => send({ type: "read new", change: { sheet } }));
    const downloads = Object.entries(found?.shares.length ? FORMATS : {}).map(([format, label]) =>
      button(label, () => send({ type: "download", format }), `Download ${label}`),
    );
    refill(
      element,
      card(
        cardHead(scored.name, h("p"), sheets.length > 1 && field("Sheet", sheetMenu), another, input),
        scored.problem !== null && problem(scored, (message) => send({ ...message, type: "answer new" })),
        found &&
          h(
            "div",
            { class: "cw-plan", role: "status" },
            h("b", {}, found.summary[0]),
            ...notes(found.summary.slice(1)),
          ),
        scored.notes.length > 0 &&
          h("ul", { class: "cw-remarks" }, ...scored.notes.map((note) => h("li", {}, note))),
        downloads.length > 0 &&
          h("div", { class: "cw-downloads" }, "Download the rows with their clusters:", ...downloads),
      ),
      ...(found ? findings(found) : []),
    );
  }
  return { element, show };
}
