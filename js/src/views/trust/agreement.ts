/** The cross-table of the explorer's clusters and others. Its cells select their rows. */

import { range } from "d3-array";
import { button, field } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { counted, formatCount } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { dataTable } from "../../draw/table";
import type { Store } from "../../model/store";
import { followAnswer } from "../parts/answer";
import { numberChoice } from "../parts/choice";
import { clusterLabel } from "../parts/clusters";
import { selectRows } from "../parts/rows";
import { section } from "../parts/section";
import { note, otherSide, statistic } from "./shared";

/** Codes count from 0, which is noise. `rows` holds input positions, cell after cell. */
interface Cells {
  names: string[];
  partners: Int32Array;
  rows: Int32Array;
  starts: Int32Array;
}

interface Agreement {
  description: string;
  adjustedRand: number | null;
  fowlkesMallows: number | null;
  moved: Int32Array;
  notes: string[];
  table: Cells | null;
  takesK: boolean;
}

function crossTable(store: Store, { names, partners, rows, starts }: Cells): HTMLElement {
  const rowsOf = (own: number, other: number) =>
    rows.subarray(starts[own * names.length + other], starts[own * names.length + other + 1]);
  const all = range((starts.length - 1) / names.length);
  const across = range(names.length).filter((other) => all.some((own) => rowsOf(own, other).length));
  const down = all.filter((own) => across.some((other) => rowsOf(own, other).length));
  const table = {
    corner: "",
    index: down.map(String),
    headings: across.map((other) => names[other]),
    columns: across.map((other) => down.map((own) => rowsOf(own, other).length)),
  };
  return dataTable("Rows in each pair of clusters", table, {
    rowHeading: (_, row) => (down[row] ? clusterLabel(store, down[row] - 1) : "Noise"),
    decorate(cell, count, row, column) {
      const [own, other] = [down[row], across[column]];
      cell.className = !count ? "cw-none" : partners[own] === other ? "cw-agrees" : "cw-trust-moved";
      if (!count) return;
      const label = `Select ${formatCount(count as number)}: ${store.clustering.title(own - 1)} and ${names[other]}`;
      fill(
        cell,
        button(formatCount(count as number), () => selectRows(store, rowsOf(own, other).slice()), label),
      );
    },
  });
}

/** Follows the explorer's cut; call `refresh` when the other side changes. */
export function agreementPane(
  context: Context,
  name: string,
  tools: HTMLElement[],
  args: () => object,
  heard?: (found: Agreement) => void,
) {
  const { store } = context;
  const body = h("div", { class: "cw-fill cw-agreement" });
  const answer = followAnswer<Agreement>(context, { name: "agreement", follows: "cut", args }, () => {
    const found = answer.value;
    if (!found) return fill(body);
    heard?.(found);
    const { moved, table } = found;
    const chance = "1 for the same clusters, and about 0 for unrelated ones";
    const pairs = "How far each side keeps together the pairs that the other does";
    const mover = `Select the ${counted(moved.length, store.scene.payload.noun)} that moved`;
    fill(
      body,
      h(
        "div",
        { class: "cw-trust-line" },
        statistic("adjusted-rand", "Adjusted Rand", found.adjustedRand, chance),
        statistic("fowlkes-mallows", "Fowlkes-Mallows", found.fowlkesMallows, pairs),
        moved.length ? button(mover, () => selectRows(store, moved)) : h("span", {}, "Nothing moved"),
      ),
      table && crossTable(store, table),
      note(
        table ? `Across: ${found.description}. ` : "There are too many clusters for a table. ",
        found.notes.join(" "),
      ),
    );
  });
  return { element: section(name, "Cross-table", tools, body, answer.notice), refresh: answer.refresh };
}

export function agreement(context: Context): HTMLElement {
  const { store } = context;
  const changed = (): void => pane.refresh();
  const other = otherSide(context, false, changed);
  const k = numberChoice(context, "Its k", {
    range: () => [1, store.scene.n],
    usual: () => store.clustering.count,
    changed,
  });
  const itsK = h("span", {}, other.field && field("k", k.element));
  const tools = h("span", { class: "cw-offers" }, other.field, itsK);
  const args = () => ({ ...other.args(), k: k.typed() });
  const pane = agreementPane(context, "agreement", [tools], args, ({ takesK }) => {
    itsK.hidden = !takesK;
  });
  store.on(["cut"], k.show, context.signal);
  return pane.element;
}
