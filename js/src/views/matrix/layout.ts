/** Where the parts of the data heatmap lie. Each side has a tree, then strips, the cells, and names. */

import { longestOf, roomForNames, shortener } from "../../draw/names";
import { alongTree } from "../../draw/oriented";
import type { Context } from "../../draw/plot";
import { clamp, GappedScale } from "../../draw/scale";
import type { Span, Store } from "../../model/store";
import { Tree } from "../../model/tree";
import { layOutBranches } from "../parts/branches";
import { HeightAxis } from "../parts/height-axis";
import { ANNOTATION_STRIP, CLUSTER_STRIP, LeafAxis, smallestName, stripAnnotations } from "../parts/leaves";
import type { MatrixTile } from "./tile";

export const COLOR_BAR = 32;
export const STRIP_NAME = { size: 9.5, bold: true };
const TREE = { ofVariables: 70, ofLeaves: 110 };
const GAP = 4;
const MOST_GAPS = 40;

/** The ends of the clusters that lie inside the view. */
function clusterEdges({ clustering, viewport }: Store): number[] {
  if (clustering.count > MOST_GAPS) return [];
  const edges = Array.from(clustering.nodes).flatMap((_, group) => clustering.span(group) ?? []);
  return [...new Set(edges)].filter((at) => at > viewport[0] && at < viewport[1]).sort((a, b) => a - b);
}

const gapFor = (edges: number[], length: number) => Math.min(GAP, Math.floor(length / 8 / edges.length));

export function layOutMatrix(context: Context, tile: MatrixTile, horizontal: boolean, [width, height]: Span) {
  const { store } = context;
  const { tree, isFlat } = store.scene;
  const [breadth, depth] = alongTree({ x: width, y: height - COLOR_BAR }, horizontal);
  const annotations = stripAnnotations(store);
  const names = tile.variables.map(({ name }) => name);
  const base = isFlat ? 0 : Math.min(TREE.ofLeaves, depth / 4);
  const heights = new HeightAxis(tree, store.display.heightScale, store.viewport, 10, base);
  const cellsAt = base + 5 + CLUSTER_STRIP + annotations.length * ANNOTATION_STRIP;
  const roomToName = (strips: { name: string }[], most: number) =>
    Math.min(
      longestOf(
        strips.map(({ name }) => name),
        STRIP_NAME,
      ),
      roomForNames(most),
    );

  // Each side's names take room from the other, so those of the variables are first judged without.
  const most = horizontal ? 84 : width / 5;
  const mayBeNamed = (depth - cellsAt) / names.length >= smallestName();
  const font = { size: clamp((depth - cellsAt) / names.length, 0, 10.5) };
  const gutter = Math.max(
    mayBeNamed ? Math.min(longestOf(names, font), roomForNames(most)) : 0,
    roomToName(annotations, most),
  );
  const start = TREE.ofVariables + tile.strips.length * ANNOTATION_STRIP;
  const edges = clusterEdges(store);
  const leaves = new LeafAxis(context, start, breadth - gutter - 10, edges, gapFor(edges, breadth));
  const leafNames = leaves.names(horizontal ? 150 : 84);
  const foot = Math.max(leafNames?.room ?? 0, roomToName(tile.strips, 84));
  const variables = new GappedScale(
    [0, names.length],
    cellsAt,
    depth - foot - 8,
    tile.breaks,
    gapFor(tile.breaks, depth),
  );

  const size = Math.min(variables.step, 10.5);
  const own = tile.tree && new Tree(tile.tree);
  const ownHeights = own && new HeightAxis(own, "linear", [0, names.length], 4, TREE.ofVariables - 3);
  return {
    tree,
    leaves,
    leafNames,
    heights,
    annotations,
    variables,
    gutter,
    foot,
    segments: isFlat ? [] : layOutBranches(tree, leaves, heights),
    variableSegments: own && ownHeights ? layOutBranches(own, variables, ownHeights) : [],
    variableNames: size >= smallestName() && { size, short: shortener(names, gutter, { size }) },
  };
}

export type MatrixLayout = ReturnType<typeof layOutMatrix>;
