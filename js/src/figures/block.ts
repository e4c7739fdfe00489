/** The parts of a page, and the two ways to put them together. */

import { max, sum } from "d3-array";
import type { SvgPainter } from "./svg-painter";

/** Something that has been laid out for a width. */
export interface Block {
  /** The width that it cannot do without, the one at which it shows everything, and the one that it fills. */
  needs: number;
  wants: number;
  reach: number;
  /** Its heights. Only one whose usual height is above its least can stretch. */
  least: number;
  usual: number;
  paint(painter: SvgPainter, x: number, y: number, height: number): void;
}

export const GUTTER = 12;

const most = (blocks: Block[], key: Exclude<keyof Block, "paint">) => max(blocks, (block) => block[key]) ?? 0;

export function stack(parts: Block[], gap: number): Block {
  const blocks = parts.filter(({ usual }) => usual);
  const total = (key: "least" | "usual") =>
    sum(blocks, (block) => block[key]) + gap * Math.max(blocks.length - 1, 0);
  const [least, usual] = [total("least"), total("usual")];
  return {
    needs: most(blocks, "needs"),
    wants: most(blocks, "wants"),
    reach: most(blocks, "reach"),
    least,
    usual,
    paint(painter, x, y, height) {
      const stretch = usual > least ? (height - least) / (usual - least) : 0;
      for (const block of blocks) {
        const own = block.least + stretch * (block.usual - block.least);
        block.paint(painter, x, y, own);
        y += own + gap;
      }
    },
  };
}

/** Side by side, with the room shared out by `weights`. A part of no weight gets what it wants. */
export function row(parts: ((width: number) => Block)[], weights: number[], room: number): Block {
  const fixed = parts.map((part, i) => (weights[i] ? 0 : part(room).wants));
  const rest = sum(fixed) + GUTTER * (weights.length - 1);
  const widths = parts.map((_, i) => fixed[i] + ((room - rest) * weights[i]) / sum(weights));
  const blocks = parts.map((part, i) => part(widths[i]));
  const whole = (key: "needs" | "wants") =>
    rest + (max(blocks, (block, i) => weights[i] && (block[key] * sum(weights)) / weights[i]) ?? 0);
  return {
    needs: whole("needs"),
    wants: whole("wants"),
    reach: room,
    least: most(blocks, "least"),
    usual: most(blocks, "usual"),
    paint(painter, x, y, height) {
      blocks.forEach((block, i) => {
        block.paint(painter, x + sum(widths.slice(0, i)) + GUTTER * i, y, height);
      });
    },
  };
}
