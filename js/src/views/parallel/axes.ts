/** Where the axes of the parallel coordinates stand, and how they are labelled. */

import { paintBreaks, ticksOf } from "../../draw/axes";
import { BrokenScale, extentOf } from "../../draw/broken-scale";
import { formatBriefly } from "../../draw/format";
import { longestOf, roomForNames, type Shortener, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { clamp, Scale } from "../../draw/scale";
import { textWidth } from "../../draw/text";
import type { Theme } from "../../draw/theme";
import type { Column } from "../../model/scene";

export interface ParallelAxis {
  column: Column;
  x: number;
  scale: BrokenScale;
}

interface ParallelLayout {
  axes: ParallelAxis[];
  spacing: number;
  slanted: boolean;
  short: Shortener;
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

/** The items of a questionnaire share one scale, which only the first of them needs to name. */
function namesItsLevels(column: Column, place: number, columns: Column[]): boolean {
  const scaleOf = ({ levels, min, max }: Column) => JSON.stringify([levels, min, max]);
  return Boolean(column.levels) && (place === 0 || scaleOf(columns[place - 1]) !== scaleOf(column));
}

const firstLevelsRoom = (columns: Column[]) =>
  columns.length > 1 && columns[1].levels && !namesItsLevels(columns[1], 1, columns)
    ? longestOf(columns[1].levels, { size: 9.5 }) + 8
    : 0;

/** At which all of the axes fit, with the names of their categories. */
export function widthForAxes(columns: Column[]): number {
  const levels = columns.filter(namesItsLevels).flatMap((column) => column.levels ?? []);
  const left = firstLevelsRoom(columns);
  const later = left && columns.filter(namesItsLevels).length === 1 ? [] : levels;
  const spacing = clamp(longestOf(later, { size: 9.5 }) + 10, LEAST_SPACING, 110);
  return Math.max(left, LEFT) + RIGHT + columns.length * spacing;
}

export function layOutAxes(columns: Column[], width: number, height: number): ParallelLayout {
  const names = columns.map(({ name }) => name);
  const [cos, sin] = [Math.cos((SLANT * Math.PI) / 180), Math.sin((SLANT * Math.PI) / 180)];
  const left = Math.max(
    clamp(longestOf(names) * cos + 1, LEFT, roomForNames(LEFT)),
    Math.min(firstLevelsRoom(columns), roomForNames(0.3 * width)),
  );
  const across = new Scale(0, columns.length - 1, left, width - RIGHT);
  const spacing = across.step || across.length;
  const isTight = longestOf(names) > Math.min(spacing - 6, RIGHT + spacing / 2 - 3);
  const slanted = isTight && spacing < roomForNames(130);
  // A name at an end is pushed inwards, towards its neighbour.
  const edgeRoom = (x: number) => Math.min(x, width - x) + spacing / 2 - 3;
  const roomOf = (name: string) =>
    slanted
      ? Math.min(roomForNames(LONGEST_SLANTED), across.pixel(names.indexOf(name)) / cos)
      : Math.min(spacing - 6, roomForNames(150), edgeRoom(across.pixel(names.indexOf(name))));
  const short = shortener(names, roomOf);
  const [top, bottom] = [14, height - (slanted ? longestOf(names.map(short)) * sin + 16 : 26) - 6];
  const axes = columns.map((column, place) => ({
    column,
    x: across.pixel(place),
    scale: BrokenScale.over(extentOf(column), [bottom, top], column.levels ? 0.3 : 0),
  }));
  return { axes, spacing, slanted, short, top, bottom };
}

export function paintParallelAxes(
  painter: Painter,
  layout: ParallelLayout,
  width: number,
  theme: Theme,
): void {
  const { axes, spacing, slanted, short, top, bottom } = layout;
  const tickStyle = { color: theme.text, size: 9.5, align: "right", halo: theme.background } as const;
  const columns = axes.map(({ column }) => column);
  for (const [place, { column, x, scale }] of axes.entries()) {
    painter.rect(x - 0.5, top, 1, bottom - top, theme.muted, 0.8);
    paintBreaks(painter, scale, false, [x - 6, x + 6], theme);
    const room = place ? Math.min(spacing - 6, x - 4) : x - 4;
    const ticks = ticksOf(scale, 55, column.levels);
    if (
      column.levels ||
      (spacing >= 56 && ticks.length > 1 && ticks.every(({ label }) => textWidth(label, tickStyle) <= room))
    ) {
      const level = shortener(
        ticks.map(({ label }) => label),
        room,
        tickStyle,
      );
      for (const { value, label } of ticks) {
        painter.rect(x - 3, scale.pixel(value) - 0.5, 3, 1, theme.muted);
        if (column.levels && !namesItsLevels(column, place, columns)) continue;
        painter.text(level(label), x - 4, scale.pixel(value), { ...tickStyle, whole: label });
      }
    } else {
      // Beyond a break, the end says nothing of the rest, so their own end is named too.
      const { bulk } = extentOf(column);
      const inner = scale.breaks.map(({ pixel, farthest }) =>
        farthest > bulk[1] ? [bulk[1], pixel + 10] : [bulk[0], pixel - 10],
      );
      for (const [value, y] of [[column.max, top - 7], [column.min, bottom + 7], ...inner]) {
        painter.text(formatBriefly(value, spacing < 44 ? 2 : 3), x, y, {
          ...tickStyle,
          align: "center",
        });
      }
    }
    const [name, style] = [short(column.name), { color: theme.text, whole: column.name }];
    if (slanted) painter.text(name, x + 3, bottom + 17, { ...style, align: "right", rotate: -SLANT });
    else {
      const half = textWidth(name) / 2 + 1;
      painter.text(name, clamp(x, half, width - half), bottom + 21, { ...style, align: "center" });
    }
  }
}
