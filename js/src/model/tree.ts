import { bisectRight } from "d3-array";
import type { TreePayload } from "./payload";

/** Tips are nodes 0..tips-1, and merge i makes node tips+i. Spans are positions in leaf order. */
export class Tree {
  readonly tips: number;
  readonly root: number;
  readonly left: Int32Array;
  readonly right: Int32Array;
  readonly heights: Float64Array;
  /** The running maximum of the heights, which rises even where the tree has inversions. */
  readonly levels: Float64Array;
  readonly starts: Int32Array;
  readonly sizes: Int32Array;
  /** Where a node is drawn along the leaves: midway between its children. */
  readonly centres: Float64Array;

  constructor(
    readonly payload: Pick<TreePayload, "left" | "right" | "heights" | "floor" | "weights" | "keys">,
  ) {
    const { left, right, heights, weights, floor } = payload;
    const tips = heights.length + 1;
    this.tips = tips;
    this.root = 2 * tips - 2;
    this.left = left;
    this.right = right;
    this.heights = heights;
    this.levels = new Float64Array(tips - 1);
    this.sizes = new Int32Array(this.root + 1).fill(1);
    if (weights) this.sizes.set(weights);
    for (let i = 0, level = floor; i < tips - 1; i++) {
      level = Math.max(level, heights[i]);
      this.levels[i] = level;
      this.sizes[tips + i] = this.sizes[left[i]] + this.sizes[right[i]];
    }
    this.starts = new Int32Array(this.root + 1);
    for (let i = tips - 2; i >= 0; i--) {
      this.starts[left[i]] = this.starts[tips + i];
      this.starts[right[i]] = this.starts[tips + i] + this.sizes[left[i]];
    }
    this.centres = new Float64Array(this.root + 1);
    for (let node = 0; node <= this.root; node++) {
      this.centres[node] =
        node < tips
          ? this.starts[node] + this.sizes[node] / 2
          : (this.centres[left[node - tips]] + this.centres[right[node - tips]]) / 2;
    }
  }

  end(node: number): number {
    return this.starts[node] + this.sizes[node];
  }

  span(node: number): [start: number, end: number] {
    return [this.starts[node], this.end(node)];
  }

  /** Whether the node is still in one piece after the cut at k. */
  isWhole(node: number, k: number): boolean {
    return node < 2 * this.tips - k;
  }

  kAt(height: number): number {
    return this.tips - bisectRight(this.levels, height);
  }

  /** The heights between which a cut gives k clusters. */
  gap(k: number): [low: number, high: number] {
    const low = k < this.tips ? this.levels[this.tips - k - 1] : this.payload.floor;
    return [low, k > 1 ? this.levels[this.tips - k] : low];
  }

  heightOfCut(k: number): number {
    const [low, high] = this.gap(k);
    return (low + high) / 2;
  }

  /** The k nodes of a cut, in leaf order. */
  cutNodes(k: number): Int32Array {
    const nodes = new Int32Array(k);
    const stack = [this.root];
    for (let found = 0; found < k; ) {
      const node = stack.pop() as number;
      if (this.isWhole(node, k)) nodes[found++] = node;
      else stack.push(this.right[node - this.tips], this.left[node - this.tips]);
    }
    return nodes;
  }

  /** The root has none. */
  parent(node: number): number | null {
    const merge = Math.max(this.left.indexOf(node), this.right.indexOf(node));
    return merge < 0 ? null : this.tips + merge;
  }

  /** The lowest node that holds all of the leaves start..end. */
  covering(start: number, end: number): number {
    let node = this.root;
    while (node >= this.tips) {
      const right = this.right[node - this.tips];
      if (end <= this.starts[right]) node = this.left[node - this.tips];
      else if (start >= this.starts[right]) node = right;
      else break;
    }
    return node;
  }
}
