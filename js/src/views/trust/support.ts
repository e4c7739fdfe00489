/** The explorer's tree, with the support of its top branches written on them. */

import { counted } from "../../draw/format";
import { Oriented } from "../../draw/oriented";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { Scale } from "../../draw/scale";
import type { Target } from "../../draw/target";
import { centred, Room, textWidth } from "../../draw/text";
import { memo } from "../../model/memo";
import type { Scene } from "../../model/scene";
import { branchWidth, layOutBranches, nodeNear, paintBranches } from "../parts/branches";
import { addCutHandle, paintCutLine } from "../parts/cut-handle";
import { HeightAxis } from "../parts/height-axis";
import { LEAVES_LEFT, LEAVES_RIGHT } from "../parts/leaves";
import { formatIndex } from "./shared";

/** Node `root - depths[i]` has `support[i]`, from the top down. */
export interface Support {
  depths: Int32Array | null;
  support: Float64Array | null;
}

export const STABLE = 0.75;

export function supportPlot(context: Context, current: () => Support | null): Plot {
  const { store } = context;
  const plot: Plot = new Plot(context, "Support of the branches", [{ topics: ["line"], paint }]);
  const layOut = memo(({ tree, n, isTree }: Scene, width: number, height: number) => {
    const leaves = new Scale(0, n, LEAVES_LEFT + 4, width - LEAVES_RIGHT);
    const heights = new HeightAxis(tree, "linear", [0, n], 8, height - 8);
    return { leaves, heights, segments: isTree ? layOutBranches(tree, leaves, heights) : [] };
  });
  const layout = () => layOut(store.scene, plot.width, plot.height);
  const placeHandle = addCutHandle(
    context,
    plot,
    () => layout().heights,
    () => false,
    {
      target: store,
      label: "Clusters to test",
    },
  );

  function paint(painter: Painter): void {
    const { theme } = context;
    const { scene, clustering } = store;
    const { tree } = scene;
    const { leaves, heights, segments } = layout();
    const [on, line] = [new Oriented(painter, false), heights.ofCut(store.k, store.height)];
    paintBranches(on, segments, branchWidth(leaves, painter.ratio), { tree, clustering, line, theme });
    if (store.isStraight) paintCutLine(on, LEAVES_LEFT, plot.width, line, theme);
    placeHandle();
    const { depths, support } = current() ?? {};
    const room = new Room({ x: 0, y: 0, width: plot.width, height: plot.height });
    support?.forEach((value, i) => {
      const node = tree.root - (depths as Int32Array)[i];
      if (node < tree.tips || Number.isNaN(value)) return;
      const [x, y] = [leaves.pixel(tree.centres[node]), heights.ofNode(node)];
      const style = {
        color: value > STABLE ? theme.text : theme.warning,
        size: 10,
        align: "center",
      } as const;
      const box = centred(x, y, textWidth(formatIndex(value), style) + 4, 12);
      // A label wider than its branch would hide it, unless the branch is a cluster of its own.
      const fits = tree.sizes[node] * leaves.step >= box.width + 8 || clustering.nodes.includes(node);
      if (!fits || !room.take(centred(x, y, box.width + 2, 14))) return;
      painter.rect(box.x, box.y, box.width, box.height, theme.background);
      painter.text(formatIndex(value), x, y, style);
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
