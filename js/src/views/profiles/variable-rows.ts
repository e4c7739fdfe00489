/** Plots with a line for each variable, named down the left and paged when there are many. */

import type { Painter } from "../../draw/painter";
import type { Point } from "../../draw/plot";
import { fitted, textWidth } from "../../draw/text";
import type { Theme } from "../../draw/theme";
import type { Pager } from "./pager";

const LEAST_HEIGHT = 18;

export function layOutRows<Line extends { name: string }>(
  pager: Pager,
  answer: { lines: Line[]; total: number } | null,
  { width, room, tallest }: { width: number; room: number; tallest: number },
) {
  const all = answer?.lines ?? [];
  const fitting = Math.floor(room / LEAST_HEIGHT);
  const lines = pager.show(all, fitting, answer?.total);
  const longest = Math.max(40, ...all.map(({ name }) => textWidth(`${name} †`)));
  const height = Math.min(room / (pager.element.hidden ? lines.length : fitting), tallest);
  return { lines, height, left: Math.min(longest + 12, width * 0.36) };
}

export function paintRowName(painter: Painter, name: string, clustered: boolean, at: Point, theme: Theme) {
  const text = clustered ? fitted(name, at.x - 10) : `${fitted(name, at.x - 19)} †`;
  painter.text(text, at.x - 6, at.y, { color: clustered ? theme.text : theme.muted, align: "right" });
}

export function paintFootnote(painter: Painter, y: number, theme: Theme): void {
  painter.text("† not clustered on", 4, y, { color: theme.muted, size: 10 });
}
