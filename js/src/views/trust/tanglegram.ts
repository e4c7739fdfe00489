/** The explorer's tree facing another, with a cut on each and the cross-table of the two cuts. */

import { checkbox } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { beforeFrame } from "../../draw/frame";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import { memo } from "../../model/memo";
import type { Scene } from "../../model/scene";
import { Tree } from "../../model/tree";
import { followAnswer } from "../parts/answer";
import { addCutHandle, type CutTarget } from "../parts/cut-handle";
import { rowTarget } from "../parts/rows";
import { panes, section } from "../parts/section";
import { agreementPane } from "./agreement";
import { note, otherSide, statistic, withTree } from "./shared";
import {
  HEAD,
  type Layout,
  layOutTangle,
  matchedClustering,
  NAME_PITCH,
  paintLine,
  paintTangle,
  type Tangle,
} from "./tangle";

/** Up to this many rows, the view grows to name them all. */
const NAMED_ROWS = 80;

export function tanglegram(context: Context): HTMLElement {
  const { store, given } = context;
  const other = otherSide(context, true, () => {
    answer.refresh();
    table.refresh();
  });
  const plot: Plot = new Plot(context, "Tanglegram", [
    { topics: ["line", "selection"], paint },
    { topics: ["hover"], paint: paintHover },
  ]);
  const request = { name: "tanglegram", follows: "scene", args: other.args } as const;
  const answer = followAnswer<Tangle>(context, request, show);
  // The second tree's own cut; none while it follows the first's k.
  const chosen = context.chosen as { cut?: { k: number; height?: number } | null };
  const table = agreementPane(context, "tangle-table", [], () => ({
    ...other.args(),
    k: chosen.cut?.k ?? store.k,
  }));

  const sceneOf = memo((scene: Scene, tangle: Tangle | null) =>
    tangle ? withTree(scene, new Tree(tangle.tree)) : scene,
  );
  const second: CutTarget = {
    get scene() {
      return sceneOf(store.scene, answer.value);
    },
    get k() {
      return clamp(chosen.cut?.k ?? store.k, 1, this.scene.tree.tips);
    },
    get height() {
      return chosen.cut?.height ?? this.scene.tree.heightOfCut(this.k);
    },
    cut(k, height, settled = true) {
      chosen.cut = { k: clamp(k, 1, this.scene.tree.tips), height };
      (sameK.querySelector("input") as HTMLInputElement).checked = false;
      plot.repaint(0);
      table.element.classList.toggle("cw-pending", !settled);
      if (settled) table.refresh();
    },
  };
  const layOut = memo((scene: Scene, tangle: Tangle, width: number, height: number) =>
    layOutTangle([scene, second.scene], tangle, width, height),
  );
  const layout = () => answer.value && layOut(store.scene, answer.value, plot.width, plot.height);
  const match = memo(matchedClustering);
  const handles = ["first", "second"].map((which, side) => {
    const axis = () => (side ? (layout() as Layout).mirrored : (layout() as Layout).sides[0].heights);
    const options = { label: `Clusters of the ${which} tree`, horizontal: () => true };
    return addCutHandle(context, plot, axis, side ? { ...options, target: second } : options);
  });

  function paint(painter: Painter): void {
    const found = layout();
    if (!found) return;
    const { k, height, scene } = second;
    const clustering = match(scene, k, store.clustering, found.tangle);
    paintTangle(painter, context, found, [store, { clustering, k, height }]);
    for (const place of handles) place();
  }

  function paintHover(painter: Painter): void {
    const found = layout();
    for (const slot of store.hover?.slots ?? []) {
      const line = found?.tangle.slots.indexOf(slot) ?? -1;
      if (found && line >= 0) paintLine(painter, found, line, context.theme.text, 1);
    }
  }

  /** The row whose line or name passes nearest. */
  function slotAt({ x, y }: Point): number | null {
    const found = layout();
    if (!found || Math.min(x, found.width - x) < found.base) return null;
    const along = clamp((x - found.from) / (found.width - 2 * found.from), 0, 1);
    const [left, right] = found.sides.map(({ ys }) => ys);
    const gaps = left.map((start, line) => Math.abs(start + along * (right[line] - start) - y));
    const least = Math.min(...gaps);
    return least < 6 ? found.tangle.slots[gaps.indexOf(least)] : null;
  }

  plot.listen({ hover: (point) => rowTarget(store, slotAt(point)), click: "select" });

  const tools = h("span", { class: "cw-offers" }, other.field);
  const figures = h("div", { class: "cw-trust-line" });
  const notes = note();
  const sameK = checkbox("Same k", !chosen.cut, (same) => {
    chosen.cut = same ? null : { k: second.k };
    plot.repaint(0);
    table.refresh();
  });

  function height(): number {
    const rows = Math.max(store.scene.n, second.scene.n);
    return rows <= NAMED_ROWS * (context.forPrint ? 4 : 1)
      ? Math.max(HEAD + 6 + rows * NAME_PITCH, 260)
      : 420;
  }
  plot.wishes = { height };

  function show(): void {
    const found = answer.value;
    chosen.cut &&= { k: chosen.cut.k };
    plot.element.classList.toggle("cw-pending", !found);
    if (found) plot.element.style.minHeight = `${height()}px`;
    fill(
      figures,
      statistic(
        "entanglement",
        "Entanglement",
        found?.entanglement,
        "0 if no lines cross; 1 for opposite orders",
      ),
      statistic("bakers-gamma", "Baker's gamma", found?.gamma, "Rank correlation of when pairs join"),
      statistic(
        "cophenetic",
        "Cophenetic correlation",
        found?.correlation,
        "Correlation of the heights at which pairs join",
      ),
    );
    const sides = given && found ? [`Left: ${found.descriptions[0]}. Right: ${found.descriptions[1]}.`] : [];
    notes.textContent = [...sides, ...(found?.notes ?? [])].join(" ");
    plot.repaint();
  }

  beforeFrame(show);
  const trees = section("tangle", "Tanglegram", [tools, sameK], figures, plot.element, notes, answer.notice);
  return panes("tanglegram", null, trees, table.element);
}
