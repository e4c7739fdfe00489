/** Small trees of the linkages, ranked by cophenetic correlation and cut at the explorer's k. */

import { range } from "d3-array";
import { refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatCount, formatFixed } from "../../draw/format";
import { Oriented } from "../../draw/oriented";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, succession } from "../../draw/plot";
import { textWidth } from "../../draw/text";
import { Clustering } from "../../model/clustering";
import { memo } from "../../model/memo";
import type { TreePayload } from "../../model/payload";
import { Tree } from "../../model/tree";
import { followAnswer } from "../parts/answer";
import { layOutTree, paintBranches } from "../parts/branches";
import { paintCutLine } from "../parts/cut-handle";
import { section } from "../parts/section";
import { note, withTree } from "./shared";

interface Ranked {
  method: string;
  label: string;
  correlation: number | null;
  tree: TreePayload;
}

const LISTED_SIZES = 8;

function card(context: Context, { method, label, correlation, tree: payload }: Ranked): HTMLElement {
  const { store } = context;
  const tree = new Tree(payload);
  const scene = withTree(store.scene, tree);
  const plot: Plot = new Plot(context, `${label} tree`, [{ topics: ["cut"], paint }]);
  const layOut = memo((width: number, height: number) => layOutTree(tree, [2, width - 2], [2, height - 26]));

  plot.wishes = { height: () => 150 };

  function paint(painter: Painter): void {
    const { theme } = context;
    const branches = layOut(plot.width, plot.height);
    const { leaves, heights } = branches;
    const k = Math.min(store.k, tree.tips);
    const [on, clustering] = [new Oriented(painter, false), new Clustering(scene, k)];
    const line = heights.ofCut(k, tree.heightOfCut(k));
    paintBranches(on, branches, clustering, line, theme);
    paintCutLine(on, leaves.from, leaves.to, line, theme);
    const sizes = Array.from(clustering.nodes, (node, group) => {
      const [from, to] = [leaves.pixel(tree.starts[node]), leaves.pixel(tree.end(node))];
      on.rect(from, to, heights.base + 2, heights.base + 8, clustering.color(group));
      return tree.sizes[node];
    }).sort((a, b) => b - a);
    const listing = (count: number) =>
      `${k < store.k ? `At k = ${k}` : "Sizes"}: ${sizes.slice(0, count).map(formatCount).join(" · ")}${k > count ? " …" : ""}`;
    const text =
      range(LISTED_SIZES, 1, -1)
        .map(listing)
        .find((each) => textWidth(each) <= leaves.length) ?? listing(1);
    painter.text(text, leaves.from, plot.height - 8, { color: theme.muted });
  }

  const current = method === store.scene.payload.header.method;
  const r = formatFixed(correlation, 3);
  const attributes = {
    type: "button",
    "aria-label": `${label}, r = ${r}, the cophenetic correlation`,
    "aria-pressed": String(current),
    onclick: () => current || store.configure({ method }),
  };
  return h("button", attributes, h("span", {}, h("b", {}, label), ` r = ${r}`), plot.element);
}

export function linkages(context: Context): HTMLElement {
  const cards = h("div", { class: "cw-gallery", "data-columns": "1 1 1" });
  const notes = note();
  const renew = succession(context);
  const request = { name: "linkages", follows: "scene" } as const;
  const answer = followAnswer<{ trees: Ranked[]; notes: string[] }>(context, request, () => {
    // The old cards keep the keyboard's focus, unseen, until the new ones take it over.
    cards.classList.toggle("cw-pending", !answer.value);
    notes.textContent = answer.value?.notes.join(" ") ?? "";
    if (!answer.value) return;
    const inner = renew();
    refill(cards, ...answer.value.trees.map((ranked) => card(inner, ranked)));
  });
  const hint = "Ranked by cophenetic correlation. Click one to switch to it";
  return section("linkages", "Linkages", [hint], cards, notes, answer.notice);
}
