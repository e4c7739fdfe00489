import { formatNumber, roundTicks } from "../../draw/format";
import { clamp, Scale } from "../../draw/scale";
import type { Display } from "../../model/picture";
import type { Span } from "../../model/store";
import type { Tree } from "../../model/tree";

const HEADROOM = 1.06;
const RESCALED_TOP = 25;

/** Where merges and cuts lie between the root's end of a plot and the leaves' end. */
export class HeightAxis {
  private readonly scale: Scale;
  /** On the log scale, every height below this lies on the leaves' line. */
  private readonly lowest: number;

  /** The axis reaches just past the highest merge in view, so zooming in spreads the low branches. */
  constructor(
    private readonly tree: Tree,
    private readonly kind: Display["heightScale"],
    viewport: Span,
    readonly root: number,
    readonly base: number,
  ) {
    this.lowest = (tree.levels.find((level) => level > 0) ?? 1) / 1.5;
    const highest = tree.covering(Math.floor(viewport[0]), Math.ceil(viewport[1] - 1e-6)) - tree.tips;
    const merge = tree.levels[highest] > 0 ? highest : tree.tips - 2;
    const bottom = kind === "even" ? 0 : this.transform(Math.min(tree.payload.floor, 0));
    const top = kind === "even" ? merge + 1.5 : this.transform(tree.levels[merge]);
    this.scale = new Scale(bottom, bottom + (top - bottom || 1) * HEADROOM, base, root);
  }

  private transform(height: number): number {
    return this.kind === "log" ? Math.log10(Math.max(height, this.lowest)) : height;
  }

  ofNode(node: number): number {
    const merge = node - this.tree.tips;
    if (merge < 0) return this.base;
    return this.scale.clamped(this.kind === "even" ? merge + 1 : this.transform(this.tree.heights[merge]));
  }

  ofCut(k: number, height: number): number {
    return this.scale.clamped(this.kind === "even" ? this.tree.tips - k + 0.5 : this.transform(height));
  }

  /** Whether a zoom has left the cut above the merges in view. Its line then rests on the root's end. */
  isBeyond(k: number, height: number): boolean {
    return Math.abs(this.ofCut(k, height) - this.root) < 1e-6 && k < this.cutAt(this.root).k;
  }

  /** The pixels between which a cut gives k clusters, the root's side first. */
  band(k: number): Span {
    const [low, high] = this.tree.gap(k);
    const shift = this.kind === "even" ? 0.5 : 0;
    return [k === 1 ? this.root : this.ofCut(k - shift, high), this.ofCut(k + shift, low)];
  }

  cutAt(pixel: number): { k: number; height?: number } {
    const value = clamp(this.scale.value(pixel), this.scale.min, this.scale.max);
    if (this.kind === "even") return { k: Math.max(this.tree.tips - Math.floor(value), 1) };
    const height = Math.max(this.kind === "log" ? 10 ** value : value, this.tree.payload.floor);
    return { k: this.tree.kAt(height), height };
  }

  ticks(): { pixel: number; label: string }[] {
    const { scale, tree } = this;
    const count = Math.max(scale.length / 42, 2);
    if (this.kind === "even") {
      const ranks = roundTicks(1, Math.min(scale.max, tree.tips - 1), count).map(({ value }) => value);
      return ranks
        .filter(Number.isInteger)
        .map((rank) => ({ pixel: scale.pixel(rank), label: formatNumber(tree.levels[rank - 1], 2) }));
    }
    if (this.kind === "log") {
      const steps = scale.max - scale.min < count / 2 ? [1, 2, 5] : [1];
      const every = Math.ceil((scale.max - scale.min) / (2 * count));
      const heights = [];
      for (let power = Math.floor(scale.min); power <= scale.max; power += every) {
        heights.push(...steps.map((step) => step * 10 ** power));
      }
      return heights
        .map((height) => ({ pixel: scale.pixel(Math.log10(height)), label: formatNumber(height) }))
        .filter(({ pixel }) => scale.contains(pixel));
    }
    const unit = this.kind === "rescaled" ? (tree.levels[tree.tips - 2] || 1) / RESCALED_TOP : 1;
    const found = roundTicks(scale.min / unit, scale.max / unit, this.kind === "rescaled" ? 5 : count);
    return found.map(({ value, label }) => ({ pixel: scale.pixel(value * unit), label }));
  }
}
