/** The data heatmap's cells, as Python sends them and as pixels. */

import { Bitmap } from "../../draw/bitmap";
import { Scale } from "../../draw/scale";
import { ramp, type Theme } from "../../draw/theme";
import type { Annotation, TreePayload } from "../../model/payload";
import type { Span } from "../../model/store";
import type { Spanned } from "../parts/tiles";

/** One run of `slots.length` scores a variable, with the variables in their own tree's order. */
export interface MatrixTile extends Spanned {
  slots: Int32Array;
  scores: Float32Array;
  /** In original units, where a value does not follow from its score. */
  values: Float32Array | null;
  /** What a score is, and the scores between which the colours run. */
  label: string;
  range: Span;
  variables: { name: string; mean: number; sd: number; levels: string[] }[];
  /** How many variables there are to show, if these are only the most telling. */
  of: number;
  tree: TreePayload | null;
  /** Where the clusters of the variables begin. */
  breaks: number[];
  strips: Annotation[];
}

const EMPTY = 0xff999999;

/** Scores around 0 run from blue to red, and others from light to dark. */
export function stopsOf({ range }: MatrixTile, theme: Theme): string[] {
  return range[0] === -range[1] ? theme.diverging : theme.distances.toReversed();
}

export function tileImage(tile: MatrixTile, theme: Theme, leavesDown: boolean): Bitmap {
  const [leaves, variables] = [tile.slots.length, tile.variables.length];
  const colors = ramp(stopsOf(tile, theme));
  const shade = new Scale(...tile.range, 0, 255);
  const image = leavesDown ? new Bitmap(variables, leaves) : new Bitmap(leaves, variables);
  return image.write((pixels) => {
    tile.scores.forEach((score, cell) => {
      const at = leavesDown ? (cell % leaves) * variables + Math.floor(cell / leaves) : cell;
      pixels[at] = Number.isNaN(score) ? EMPTY : colors[shade.clamped(score) | 0];
    });
  });
}
