/** Where the axes of the parallel coordinates stand, and how they are labelled. */

import { ticksOf } from "../../draw/axes";
import { formatBriefly } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { Scale } from "../../draw/scale";
import { fitted, textWidth } from "../../draw/text";
import type { Theme } from "../../draw/theme";
import type { Column } from "../../model/scene";

export interface ParallelAxis {
  column: Column;
  x: number;
  scale: Scale;
}

export interface ParallelLayout {
  axes: ParallelAxis[];
  spacing: number;
  slanted: boolean;
  top: number;
  bottom: number;
}

const LEFT = 40;
const RIGHT = 34;
const LEAST_SPACING = 33;
const SLANT = 40;
const LONGEST_SLANTED = 78;

export function axesThatFit(width: number): number {
  return Math.max(Math.floor((width - LEFT - RIGHT) / LEAST_SPACING) + 1, 2);
}

export function layOutAxes(columns: Column[], width: number, height: number): ParallelLayout {
  const across = new Scale(0, columns.length - 1, LEFT, width - RIGHT);
  const spacing = across.step || across.length;
  const longest = Math.max(...columns.map(({ name }) => textWidth(name)));
  const slanted = longest > spacing - 6 && spacing < 100;
  const names = slanted ? Math.min(longest, LONGEST_SLANTED) * Math.sin((SLANT * Math.PI) / 180) + 16 : 26;
  const [top, bottom] = [14, height - names - 6];
  const axes = columns.map((column, place) => {
    const pad = column.levels ? 0.3 : 0;
    return {
      column,
      x: across.pixel(place),
      scale: new Scale(column.min - pad, column.max + pad, bottom, top),
    };
  });
  return { axes, spacing, slanted, top, bottom };
}

export function paintParallelAxes(
  painter: Painter,
  layout: ParallelLayout,
  width: number,
  theme: Theme,
): void {
  const { axes, spacing, slanted, top, bottom } = layout;
  const tickStyle = { color: theme.text, size: 9.5, align: "right", halo: theme.background } as const;
  for (const { column, x, scale } of axes) {
    painter.rect(x - 0.5, top, 1, bottom - top, theme.muted, 0.8);
    const room = Math.min(spacing - 6, x - 4);
    const ticks = ticksOf(scale, 55, column.levels);
    if (
      column.levels ||
      (spacing >= 56 && ticks.length > 1 && ticks.every(({ label }) => textWidth(label, tickStyle) <= room))
    ) {
      for (const { value, label } of ticks) {
        painter.rect(x - 3, scale.pixel(value) - 0.5, 3, 1, theme.muted);
        painter.text(fitted(label, room, tickStyle), x - 4, scale.pixel(value), tickStyle);
      }
    } else {
      for (const [value, y] of [
        [column.max, top - 7],
        [column.min, bottom + 7],
      ]) {
        painter.text(formatBriefly(value, spacing < 44 ? 2 : 3), x, y, {
          ...tickStyle,
          align: "center",
        });
      }
    }
    if (slanted) {
      const reach = Math.min(LONGEST_SLANTED, x / Math.cos((SLANT * Math.PI) / 180));
      painter.text(fitted(column.name, reach), x + 3, bottom + 17, {
        color: theme.text,
        align: "right",
        rotate: -SLANT,
      });
    } else {
      const name = fitted(column.name, Math.min(spacing - 6, 150));
      const half = textWidth(name) / 2 + 1;
      painter.text(name, Math.max(half, Math.min(x, width - half)), bottom + 21, {
        color: theme.text,
        align: "center",
      });
    }
  }
}
