import { h } from "../../draw/dom";
import { alongTree, Oriented } from "../../draw/oriented";
import type { Painter } from "../../draw/painter";
import { type Context, follow, Plot, type Point } from "../../draw/plot";
import { type Rows, select } from "../../draw/target";
import { centred, fitted, Room, textWidth } from "../../draw/text";
import { NOISE } from "../../model/clustering";
import { memo } from "../../model/memo";
import type { Display } from "../../model/picture";
import type { Scene } from "../../model/scene";
import type { Span } from "../../model/store";
import { method } from "../method/method";
import { branchWidth, layOutBranches, nodeNear, paintBranches, paintSegment } from "../parts/branches";
import { addCutHandle, paintCutLine } from "../parts/cut-handle";
import { HeightAxis } from "../parts/height-axis";
import {
  ANNOTATION_STRIP,
  CLUSTER_STRIP,
  LEAVES_RIGHT,
  LeafAxis,
  leavesLeft,
  stripAnnotations,
  wishToName,
} from "../parts/leaves";
import { rowTarget } from "../parts/rows";
import { section } from "../parts/section";
import { moveAlongLeaves, zoomButtons } from "../parts/zoom";
import { rail } from "./rail";
import { stripLegends, treeOptions } from "./style";
import { nodeTips } from "./tips";

/** Without a tree, room is kept for the names of this many rows. */
const NAMED_FLAT_ROWS = 60;

interface Dendrogram {
  element: HTMLElement;
  /** Where the leaves begin and end on the page, for a neighbour that lines up with them. */
  leafBounds(): Span;
}

/** Alone in a figure, it leaves out the rail, which is there to choose a cut by. */
export function dendrogram(context: Context, alone = true): Dendrogram {
  const { store } = context;
  const plot: Plot = new Plot(context, "Dendrogram", [
    { topics: ["line", "viewport", "selection"], paint },
    { topics: ["hover", "viewport"], paint: paintHover },
  ]);

  const layOut = memo((scene: Scene, viewport: Span, display: Display, strips: number, ...size: Span) => {
    const { tree } = scene;
    const sideways = horizontal();
    const [breadth, depth] = alongTree({ x: size[0], y: size[1] }, sideways);
    const leaves = new LeafAxis(context, leavesLeft(store) - (sideways ? 6 : 0), breadth - LEAVES_RIGHT);
    const annotations = stripAnnotations(store);
    const room = scene.isFlat ? depth - strips - 12 : Math.min(sideways ? 150 : 92, depth * 0.32);
    const names = room > 20 ? leaves.names(room) : null;
    const foot = Math.max(strips + (names ? names.room + 8 : 0) + 4, sideways ? 56 : 20);
    const base = scene.isFlat ? 0 : depth - foot;
    const heights = new HeightAxis(tree, display.heightScale, viewport, sideways ? 24 : 10, base);
    const segments = scene.isFlat ? [] : layOutBranches(tree, leaves, heights);
    return { depth, tree, leaves, names, annotations, heights, segments, namesAt: base + strips + 7 };
  });
  const layout = () => layOut(store.scene, store.viewport, store.display, strips(), plot.width, plot.height);
  const horizontal = () => store.isHorizontal;
  const placeHandle = addCutHandle(context, plot, () => layout().heights, { horizontal });
  const side = rail(context, () => layout().heights);

  function paintHeightAxis(on: Oriented, line: number): void {
    const { theme } = context;
    const { leaves, heights } = layout();
    const style = { color: theme.muted, size: 10, align: on.horizontal ? "center" : "right" } as const;
    for (const { pixel, label } of heights.ticks()) {
      on.rect(leaves.from, leaves.to, pixel, pixel, theme.grid);
      // The cut's handle lies over the labels.
      if (Math.abs(pixel - line) < (on.horizontal ? 34 : 15)) continue;
      on.text(label, leaves.from - (on.horizontal ? 9 : 5), pixel, style);
    }
    const { heightLabel } = store.scene.payload.tree;
    const full = store.display.heightScale === "rescaled" ? "Rescaled height" : heightLabel;
    const middle = (heights.root + heights.base) / 2;
    const clear = on.horizontal || Math.abs(line - middle) > textWidth(full) / 2 + 12;
    // Where the handle is in the way, the title takes the larger part of the axis.
    const title = clear ? full : fitted(full, Math.max(line, heights.base - line) - 14);
    const at = clear ? middle : line + (line < middle ? 1 : -1) * (textWidth(title) / 2 + 12);
    on.text(title, 7, at, { color: theme.text, align: "center", rotate: on.horizontal ? 0 : -90 });
  }

  /** Rings on inversions, and the variable behind each split of an association analysis. */
  function paintNodeMarks(on: Oriented): void {
    const { theme } = context;
    const { tree, payload } = store.scene;
    const { leaves, heights, segments } = layout();
    const inversions = new Set(payload.tree.inversions);
    if (!inversions.size && !payload.tree.splitLabels) return;
    const room = new Room(on.box(leaves.from, leaves.to, 0, heights.base));
    for (const { merge, child, v0, u0, u1 } of segments.toSorted((a, b) => b.merge - a.merge)) {
      if (child !== undefined) continue;
      const [x, y] = on.xy(leaves.pixel(tree.centres[merge]), v0);
      const label = payload.tree.splitLabels?.[merge - tree.tips];
      const style = { color: theme.text, size: 10, align: "center", halo: theme.background } as const;
      const text = label && fitted(label, 70, style);
      if (text && room.take(centred(x, y, textWidth(text, style) + 4, 12)))
        on.painter.text(text, x, y, style);
      if (inversions.has(merge - tree.tips) && u1 - u0 > 8 && room.take(centred(x, y, 8, 8))) {
        on.painter.circle(x, y, 2.8, { fill: theme.background, stroke: theme.warning, width: 1.4 });
      }
    }
  }

  function paintStrips(on: Oriented): void {
    const { leaves, heights, annotations } = layout();
    const v = heights.base + 2 + CLUSTER_STRIP;
    leaves.paintClusterStrip(on, heights.base + 2, v);
    const turned = on.horizontal ? ({ rotate: -90, align: "left" } as const) : ({ align: "right" } as const);
    leaves.paintAnnotations(on, annotations, v).forEach((middle, place) => {
      const { name } = annotations[place];
      const style = { color: context.theme.muted, size: 9.5, whole: name, ...turned };
      on.text(fitted(name, leaves.from - 6, style), leaves.from - 4, middle, style);
    });
  }

  function paintTree(on: Oriented): void {
    const { theme } = context;
    const { leaves, heights } = layout();
    const { clustering, isStraight } = store;
    const line = heights.ofCut(store.k, store.height);
    paintHeightAxis(on, context.forPrint ? Infinity : line);
    if (store.display.boxes) {
      leaves.eachCluster((from, to, group) => {
        if (group === NOISE) return;
        const color = clustering.color(group);
        const top = isStraight ? line : heights.ofNode(clustering.nodes[group]) - 4;
        on.rect(from + 1, to - 1, top, heights.base, color, 0.1);
        if (to - from > 4)
          for (const u of [from + 1, to - 2]) on.rect(u, u + 1, top, heights.base, color, 0.5);
      });
    }
    paintBranches(on, layout(), clustering, line, theme);
    paintNodeMarks(on);
    if (isStraight) paintCutLine(on, leaves.from, leaves.to + LEAVES_RIGHT, line, theme);
    placeHandle();
    if (context.forPrint && isStraight) {
      const style = {
        color: theme.text,
        size: 10,
        align: "right",
        halo: theme.background,
      } as const;
      on.text(`k = ${store.k}`, leaves.to, line + (on.horizontal ? -4 : line < 16 ? 8 : -8), style);
    }
  }

  function paint(painter: Painter): void {
    const { depth, leaves, names, heights, namesAt } = layout();
    const on = new Oriented(painter, horizontal());
    if (!store.scene.isFlat) paintTree(on);
    paintStrips(on);
    if (names) leaves.paintNames(on, names, namesAt);
    leaves.veilUnselected(on, heights.base + 1, depth);
  }

  function paintHover(painter: Painter): void {
    const { depth, tree, leaves, heights, segments } = layout();
    const on = new Oriented(painter, horizontal());
    for (const [from, to] of leaves.hovered()) {
      on.rect(from, to, heights.base, depth, context.theme.text, to - from < 4 ? 0.9 : 0.16);
    }
    const { hover, scene } = store;
    if (!hover) return;
    const positions = hover.leaves ? [] : hover.slots.map((slot) => scene.position(slot));
    const [start, end] = hover.leaves ?? [0, 0];
    const width = branchWidth(leaves, painter.ratio);
    for (const segment of segments) {
      // A branch lights up whole; a row lights up the stems that lead to it.
      const { merge, child } = segment;
      const lit =
        (tree.starts[merge] >= start && tree.end(merge) <= end) ||
        (child !== undefined && positions.some((at) => at >= tree.starts[child] && at < tree.end(child)));
      if (lit) paintSegment(on, segment, width, context.theme.text);
    }
  }

  /** What lies under a point: one row, or the leaves of a node, which on the strip is a cluster's. */
  function rowsAt(point: Point): Rows & { node?: number } {
    const { leaves, heights, segments } = layout();
    const { scene, clustering } = store;
    const [u, v] = alongTree(point, horizontal());
    if (!leaves.contains(u)) return {};
    const position = leaves.cellAt(u);
    if (v > heights.base + 2 + CLUSTER_STRIP) return { slots: [scene.slotAt(position)] };
    const group = v > heights.base + 1 ? clustering.groupAt(position) : undefined;
    const node = group === undefined ? nodeNear(segments, u, v) : clustering.nodes[group];
    if (node === null || node === undefined) return {};
    if (scene.tree.sizes[node] === 1) return { slots: [scene.slotAt(scene.tree.starts[node])] };
    return { leaves: scene.tree.span(node), node, group };
  }

  /** Whether a click would split or merge there. */
  const isEditable = ({ node = -1, group }: { node?: number; group?: number }) =>
    store.host.hasPython && store.scene.isTree && group === undefined && node >= store.scene.tree.tips;

  const nodeTarget = nodeTips(context, plot);
  plot.listen({
    hover(point) {
      const found = rowsAt(point);
      if (found.node === undefined) return rowTarget(store, found.slots?.[0] ?? null);
      return nodeTarget(point, found.node, found.group, isEditable(found));
    },
    click(point, event) {
      const found = rowsAt(point);
      if (event.shiftKey || !isEditable(found)) select(store, found, event.shiftKey);
      else store.edit("toggle", { node: found.node }).then(() => plot.leave());
    },
    drag: moveAlongLeaves(plot, store, () => layout().leaves, horizontal),
  });
  plot.element.addEventListener("dblclick", (event) => {
    const found = rowsAt(plot.point(event));
    if (!found.slots && !isEditable(found)) store.view(...(found.leaves ?? [0, store.scene.n]));
  });

  const strips = () => CLUSTER_STRIP + stripAnnotations(store).length * ANNOTATION_STRIP;
  const flatHeight = () => strips() + (store.scene.n <= NAMED_FLAT_ROWS ? 92 : 6);
  plot.wishes = store.scene.isFlat
    ? { height: flatHeight, least: flatHeight }
    : wishToName(store, horizontal, 60, alone ? 400 : 320);
  const hasRail = !context.forPrint || !(alone || horizontal() || store.scene.isFlat);
  const columns = hasRail && "4 1";
  const body = h(
    "div",
    { class: "cw-beside", "data-columns": columns },
    plot.element,
    hasRail && side.element,
  );
  const options = treeOptions(context);
  const element = section(
    "dendrogram",
    "",
    [...zoomButtons(context), options],
    stripLegends(context),
    method(context),
    body,
  );
  follow(context, ["display"], () => {
    const { isFlat, payload } = store.scene;
    (element.querySelector("h3") as HTMLElement).textContent = isFlat
      ? payload.header.methodLabel
      : "Dendrogram";
    element.classList.toggle("cw-flat", isFlat);
    body.classList.toggle("cw-sideways", store.isHorizontal);
    body.style.flex = isFlat ? `0 0 ${flatHeight()}px` : "";
  });
  return {
    element,
    leafBounds() {
      const { top } = plot.element.getBoundingClientRect();
      return [top + layout().leaves.from, top + layout().leaves.to];
    },
  };
}
