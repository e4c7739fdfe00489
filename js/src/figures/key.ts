/** What a figure needs under it to stand alone: its clusters, and how they were found. */

import { formatCount } from "../draw/format";
import type { Painter } from "../draw/painter";
import { BADGE_SIZE, fitted, paintBadge, textWidth } from "../draw/text";
import type { Theme } from "../draw/theme";
import { NOISE } from "../model/clustering";
import type { Annotation } from "../model/payload";
import type { Store } from "../model/store";

const MOST_LISTED = 40;
const LINE = 19;

/** Flows pieces into lines between two edges. */
export class Key {
  private x: number;

  constructor(
    private readonly painter: Painter,
    private readonly theme: Theme,
    private readonly left: number,
    private readonly right: number,
    public bottom: number,
  ) {
    this.x = right;
  }

  private place(width: number, gap: number): [x: number, y: number] {
    if (this.x + width > this.right) [this.x, this.bottom] = [this.left, this.bottom + LINE];
    const { x } = this;
    this.x += width + gap;
    return [x, this.bottom - LINE / 2];
  }

  private entry(text: string, paintMark: (x: number, y: number) => void): void {
    const style = { color: this.theme.text, size: 11 };
    const shown = fitted(text, this.right - this.left - BADGE_SIZE - 4, style);
    const [x, y] = this.place(BADGE_SIZE + 4 + textWidth(shown, style), 14);
    paintMark(x + BADGE_SIZE / 2, y);
    this.painter.text(shown, x + BADGE_SIZE + 4, y, style);
  }

  clusters({ clustering }: Store): void {
    const groups = Array.from({ length: Math.min(clustering.count, MOST_LISTED) }, (_, group) => group);
    for (const group of clustering.size(NOISE) ? [...groups, NOISE] : groups) {
      this.entry(`${clustering.title(group)} (n = ${formatCount(clustering.size(group))})`, (x, y) =>
        paintBadge(this.painter, x, y, clustering.name(group), clustering.color(group), this.theme),
      );
    }
    const rest = clustering.count - groups.length;
    this.sentence(rest ? `and ${formatCount(rest)} more` : "");
  }

  annotation({ name, names, colors }: Annotation): void {
    names.forEach((each, group) => {
      this.entry(`${name}: ${each}`, (x, y) => this.painter.circle(x, y, 4.5, { fill: colors[group] }));
    });
    this.x = this.right;
  }

  /** Wrapped by words, but written a line at a time, so that it can be edited as text. */
  sentence(text: string): void {
    const style = { color: this.theme.muted };
    const lines: string[] = [];
    for (const word of text.split(" ").filter(Boolean)) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length && textWidth(longer) <= this.right - this.left) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    for (const line of lines) this.painter.text(line, ...this.place(textWidth(line), Infinity), style);
    this.x = this.right;
  }
}
