/** The explorer's tree, with the support of its top branches written on them. */

import { counted, formatFixed } from "../../draw/format";
import { Oriented } from "../../draw/oriented";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import type { Target } from "../../draw/target";
import { centred, Room, textWidth } from "../../draw/text";
import { memo } from "../../model/memo";
import type { Tree } from "../../model/tree";
import { layOutTree, nodeNear, paintBranches } from "../parts/branches";
import { addCutHandle, paintCutLine } from "../parts/cut-handle";
import { LEAVES_LEFT, LEAVES_RIGHT } from "../parts/leaves";

/** Node `root - depths[i]` has `support[i]`, from the top down. */
export interface Support {
  depths: Int32Array | null;
  support: Float64Array | null;
}

export const STABLE = 0.75;

export function supportPlot(context: Context, current: () => Support | null): Plot {
  const { store } = context;
  const plot: Plot = new Plot(context, "Support of the branches", [{ topics: ["line"], paint }]);
  const layOut = memo((tree: Tree, width: number, height: number) =>
    layOutTree(tree, [LEAVES_LEFT + 4, width - LEAVES_RIGHT], [8, height - 8]),
  );
  const layout = () => layOut(store.scene.tree, plot.width, plot.height);
  const placeHandle = addCutHandle(context, plot, () => layout().heights, { label: "Clusters to test" });

  function paint(painter: Painter): void {
    const { theme } = context;
    const { clustering } = store;
    const { tree, leaves, heights } = layout();
    const [on, line] = [new Oriented(painter, false), heights.ofCut(store.k, store.height)];
    paintBranches(on, layout(), clustering, line, theme);
    if (store.isStraight) paintCutLine(on, LEAVES_LEFT, plot.width, line, theme);
    placeHandle();
    const { depths, support } = current() ?? {};
    const room = new Room({ x: 0, y: 0, width: plot.width, height: plot.height });
    support?.forEach((value, i) => {
      const node = tree.root - (depths as Int32Array)[i];
      if (node < tree.tips || Number.isNaN(value)) return;
      const [x, y] = [leaves.pixel(tree.centres[node]), heights.ofNode(node)];
      const color = value > STABLE ? theme.text : theme.warning;
      const style = { color, size: 10, align: "center" } as const;
      const box = centred(x, y, textWidth(formatFixed(value), style) + 4, 12);
      // A label wider than its branch would hide it, unless the branch is a cluster of its own.
      const fits = tree.sizes[node] * leaves.step >= box.width + 8 || clustering.nodes.includes(node);
      if (!fits || !room.take(centred(x, y, box.width + 2, 14))) return;
      painter.rect(box.x, box.y, box.width, box.height, theme.background);
      painter.text(formatFixed(value), x, y, style);
    });
  }

  function branchAt({ x, y }: Point): Target | null {
    const { tree, payload } = store.scene;
    const node = nodeNear(layout().segments, x, y);
    if (node === null) return null;
    const { depths, support } = current() ?? {};
    const value = support?.[depths?.indexOf(tree.root - node) ?? -1];
    const title = `Branch: ${counted(tree.sizes[node], payload.noun)}`;
    return {
      leaves: tree.span(node),
      title,
      lines: value === undefined ? [] : [["Support", value.toFixed(3)]],
    };
  }

  plot.listen({
    hover: branchAt,
    click(point) {
      const leaves = branchAt(point)?.leaves;
      if (leaves) store.selectLeaves(leaves);
    },
  });
  return plot;
}
