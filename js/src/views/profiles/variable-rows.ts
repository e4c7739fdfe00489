/** Plots with a line for each variable, named down the left and paged when there are many. */

import { longestOf, roomForNames, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import type { Wishes } from "../../draw/plot";
import type { Theme } from "../../draw/theme";
import type { Pager } from "./pager";

const LEAST_HEIGHT = 18;

/** A figure is as tall as all of its lines, and `margins`. */
export function wishForRows(
  pager: Pager,
  answer: () => { lines: unknown[]; total: number } | null,
  margins: number,
): Wishes {
  const count = () => pager.show(answer()?.lines ?? [], 0, answer()?.total).length;
  return {
    least: () => margins + 12 * count(),
    height: () => margins + count() * (count() > 16 ? LEAST_HEIGHT : 26),
  };
}

export function layOutRows<Line extends { name: string }>(
  pager: Pager,
  answer: { lines: Line[]; total: number } | null,
  { width, room, tallest }: { width: number; room: number; tallest: number },
) {
  const all = answer?.lines ?? [];
  const fitting = Math.floor(room / LEAST_HEIGHT);
  const lines = pager.show(all, fitting, answer?.total);
  const names = all.map(({ name }) => name);
  const left = Math.min(Math.max(longestOf(names), 30) + 22, roomForNames(width * 0.36));
  const short = shortener(names, left - 19);
  const height = Math.min(room / (pager.element.hidden ? lines.length : fitting), tallest);
  const paintName = (painter: Painter, name: string, clustered: boolean, y: number, theme: Theme) => {
    const [mark, color] = clustered ? ["", theme.text] : [" †", theme.muted];
    painter.text(short(name) + mark, left - 6, y, { color, align: "right", whole: name + mark });
  };
  return { lines, height, left, paintName };
}

export function paintFootnote(painter: Painter, y: number, theme: Theme): void {
  painter.text("† not clustered on", 4, y, { color: theme.muted, size: 10 });
}
