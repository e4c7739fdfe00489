import { quantile } from "d3-array";
import { describe, expect, it, vi } from "vitest";
import { formatNumber, roundTicks } from "../src/draw/format";
import { Scale } from "../src/draw/scale";
import { Channel } from "../src/model/channel";
import { Clustering } from "../src/model/clustering";
import { pack, unpack } from "../src/model/packing";
import type { ScenePayload } from "../src/model/payload";
import { Scene } from "../src/model/scene";
import {
  groupEllipses,
  groupHulls,
  groupMeans,
  groupQuartiles,
  polygonTest,
  sortedByX,
} from "../src/model/summaries";
import { layOutBranches } from "../src/views/parts/branches";
import { HeightAxis } from "../src/views/parts/height-axis";

function sceneOf(merges: number[][], keys?: number[]): Scene {
  const n = merges.length + 1;
  const tree = {
    left: Int32Array.from(merges, (merge) => merge[0]),
    right: Int32Array.from(merges, (merge) => merge[1]),
    heights: Float64Array.from(merges, (merge) => merge[2]),
    floor: 0,
    weights: null,
    keys: Int32Array.from(keys ?? Array(2 * n - 1).keys()),
  };
  const rest = { ids: new Int32Array(n), variables: [], components: { columns: [] }, palette: ["#000000"] };
  return new Scene({ n, tree, ...rest } as unknown as ScenePayload);
}

// Leaves 0 and 1 merge at 2; leaf 2 joins them lower down, an inversion; leaf 3 joins last.
const inverted = sceneOf(
  [
    [0, 1, 2],
    [4, 2, 1.8],
    [5, 3, 9],
  ],
  [1, 4, 3, 2, 1, 1, 1],
);

describe("cuts", () => {
  it("keeps the merges whose running maximum is at most the height", () => {
    expect([0, 1.9, 2, 8, 9].map((height) => inverted.tree.kAt(height))).toEqual([4, 4, 2, 2, 1]);
  });

  it("gives exactly k clusters, numbered by their keys", () => {
    const groups = [1, 2, 3, 4].map((k) => [...new Clustering(inverted, k).groups]);
    expect(groups).toEqual([
      [0, 0, 0, 0],
      [0, 0, 0, 1],
      [0, 0, 2, 1],
      [0, 3, 2, 1],
    ]);
  });

  it.each(["linear", "log", "rescaled", "even"] as const)("finds each cut again on the %s scale", (kind) => {
    const { tree } = sceneOf([
      [0, 1, 0.1],
      [2, 3, 2],
      [4, 5, 50],
    ]);
    const axis = new HeightAxis(tree, kind, [0, 4], 0, 300);
    expect([2, 3, 4].map((k) => axis.cutAt(axis.ofCut(k, tree.heightOfCut(k))).k)).toEqual([2, 3, 4]);
  });

  it("draws a chain of 100,000 with segments that follow the pixels", () => {
    const n = 100_000;
    const { tree } = sceneOf(Array.from({ length: n - 1 }, (_, i) => [i ? n + i - 1 : 0, i + 1, i + 1]));
    const segments = layOutBranches(
      tree,
      new Scale(0, n, 0, 500),
      new HeightAxis(tree, "linear", [0, n], 0, 300),
    );
    expect(segments.length).toBeGreaterThan(400);
    expect(segments.length).toBeLessThan(3000);
    expect(tree.cutNodes(n)).toHaveLength(n);
  });
});

describe("summaries", () => {
  const x = Float64Array.of(0, 2, 2, 0, 1, 7, Number.NaN);
  const y = Float64Array.of(0, 0, 2, 2, 1, 7, 1);
  const grouping = { count: 2, groups: Int32Array.of(0, 0, 0, 0, 0, 1, 1) };

  it("averages over the values that are present", () => {
    expect([...groupMeans(x, grouping)]).toEqual([1, 7]);
  });

  it("leaves inner points out of a hull", () => {
    expect(groupHulls(x, y, sortedByX(x, y), grouping)).toEqual([
      [0, 0, 2, 0, 2, 2, 0, 2],
      [7, 7],
    ]);
  });

  it("puts the 95% ellipse of unit variances at 2.448", () => {
    const [circle, none] = groupEllipses(x, y, grouping);
    expect(Math.hypot(circle[10] - 1, circle[11] - 1)).toBeCloseTo(2.4477, 3);
    expect(none).toEqual([]);
  });

  it("tells the inside of a concave lasso", () => {
    const inside = polygonTest([0, 0, 100, 0, 100, 100, 50, 30, 0, 100]);
    expect([inside(50, 10), inside(50, 60), inside(10, 60), inside(120, 10)]).toEqual([
      true,
      false,
      true,
      false,
    ]);
  });
});

it("throttles a gesture and ignores late echoes", () => {
  vi.useFakeTimers();
  const sent: number[][] = [];
  const channel = new Channel<number>((value, sequence) => sent.push([value, sequence]));
  for (const k of [2, 3, 4]) channel.set(k, false);
  vi.advanceTimersByTime(250);
  expect(channel.accepts(2)).toBe(false);
  channel.set(5, true);
  expect(sent).toEqual([
    [2, 1],
    [4, 2],
    [5, 3],
  ]);
  expect([2, 3, null].map((answers) => channel.accepts(answers))).toEqual([false, true, true]);
  vi.useRealTimers();
});

it("unpacks arrays that lie unaligned in a message", () => {
  const { json, buffers } = pack({ heights: Float64Array.of(0.1, 2) });
  const message = new Uint8Array(19);
  message.set(new Uint8Array(buffers[0].buffer), 3);
  expect(unpack({ json, buffers: [new DataView(message.buffer, 3)] })).toEqual({
    heights: Float64Array.of(0.1, 2),
  });
});

it("formats numbers briefly, and ticks distinctly", () => {
  expect([57.94, 12893.2, 0.00001234].map((value) => formatNumber(value))).toEqual([
    "57.9",
    "12,893",
    "1.23e-5",
  ]);
  const labels = roundTicks(1_000_000, 1_000_400, 4).map(({ label }) => label);
  expect(new Set(labels).size).toBe(5);
});

it("finds each group's quartiles as d3 does", () => {
  const values = Float64Array.from({ length: 41 }, (_, i) => (i * 17) % 23);
  const groups = Int32Array.from(values, (_, i) => (i === 40 ? 3 : (i % 4) - 1));
  const sorted = Int32Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  const found = groupQuartiles(values, sorted, { groups, count: 4 });
  for (const [side, share] of [0.25, 0.75].entries())
    for (let group = 0; group < 4; group++) {
      const own = values.filter((_, i) => groups[i] === group);
      expect(found[side][group]).toBeCloseTo(quantile(own, share) as number);
    }
});
