/** The words and marks inside an element, broken into lines for a page. */

import type { Painter, TextStyle } from "../draw/painter";
import { BADGE_SIZE, paintBadge, textWidth } from "../draw/text";
import type { Theme } from "../draw/theme";

/** What only a screen has use for. */
export const CONTROLS = `[hidden], summary, select, label, .cw-screen, .cw-k-control,
  :is(.cw-offers, .cw-trust-line) button`;

/** A key's entries stay on one line, unless they are long. */
const ENTRIES = ".cw-legend > span";
const UNBROKEN = 36;

export const LINE = 16;
const SWATCH = 9;
/** Between two elements with no text between them. */
const APART = 9;

/** A word, a cluster's disc or a swatch. One that is `glued` never begins a line. */
interface Piece {
  text: string;
  style: TextStyle;
  tint?: string;
  width: number;
  gap: number;
  glued: boolean;
}

export function piecesOf(top: Node, plain: TextStyle, theme: Theme): Piece[] {
  const pieces: Piece[] = [];
  let gap = 0;
  const add = (text: string, style: TextStyle, width: number, tint?: string) => {
    const last = pieces.at(-1);
    const isLabel = Boolean(last?.tint) && gap < Infinity;
    pieces.push({ text, style, width, tint, gap: isLabel ? 4 : gap, glued: isLabel || (!!last && !gap) });
    gap = 0;
  };
  const write = (text: string, style: TextStyle, isUnbroken = false) => {
    for (const [word] of isUnbroken ? [[text]] : text.matchAll(/\s+|\S+/g))
      if (word.trim()) add(word, style, textWidth(word, style));
      else gap ||= textWidth(" ", style);
  };

  function visit(node: Node, outer: TextStyle): void {
    const isShort = (text: string) => text.length < UNBROKEN && node.parentElement?.matches(ENTRIES);
    const text = node.textContent ?? "";
    if (node.nodeType === node.TEXT_NODE) return void write(text, outer, isShort(text));
    const element = node as HTMLElement;
    if (element.matches(CONTROLS)) return;
    const style = { ...outer };
    if (element.matches("b, h3, h4, .cw-agrees")) Object.assign(style, { bold: true, color: theme.text });
    if (element.matches("small, .cw-none, .cw-profile-remarks, .cw-trust-notes")) style.color = theme.muted;
    if (element.matches(".cw-doubtful, .cw-profile-negative")) style.color = theme.warning;
    if (element.previousSibling?.nodeType === node.ELEMENT_NODE)
      gap = element.matches("td > button") ? Infinity : APART;
    if (element.matches("i[data-tint]")) add(text, style, text ? BADGE_SIZE : SWATCH, element.dataset.tint);
    else if (element.matches(".cw-name")) write(element.title, style, isShort(element.title));
    else for (const child of element.childNodes) visit(child, style);
  }

  visit(top, plain);
  return pieces;
}

export function lengthOf(line: Piece[]): number {
  return line.reduce((sum, { width, gap }, i) => sum + width + (i ? gap : 0), 0);
}

export function linesOf(pieces: Piece[], room: number): Piece[][] {
  const units: Piece[][] = [];
  for (const piece of pieces) piece.glued ? units[units.length - 1].push(piece) : units.push([piece]);
  const lines: Piece[][] = [];
  for (const unit of units) {
    const longer = lines.length && unit[0].gap < Infinity ? [...lines[lines.length - 1], ...unit] : null;
    if (longer && lengthOf(longer) <= room + 0.01) lines[lines.length - 1] = longer;
    else lines.push(unit);
  }
  return lines;
}

/** The width that the pieces take in this much room. */
export function widthIn(pieces: Piece[], room: number): number {
  return Math.max(0, ...linesOf(pieces, room).map(lengthOf));
}

/** Words of one style are written together, so that they can be edited and searched as text. */
export function paintLine(painter: Painter, line: Piece[], x: number, y: number, theme: Theme): void {
  for (let first = 0, end = 1; first < line.length; first = end++) {
    const { text, style, tint, width } = line[first];
    while (!tint && line[end]?.style === style && !line[end].tint && line[end].gap < APART) end++;
    const at = x + lengthOf(line.slice(0, first + 1)) - width;
    const words = line.slice(first, end).map((each, i) => (i && each.gap ? ` ${each.text}` : each.text));
    if (!tint) painter.text(words.join(""), at, y, style);
    else if (text) paintBadge(painter, at + width / 2, y, text, tint, theme);
    else painter.rect(at, y - SWATCH / 2, SWATCH, SWATCH, tint);
  }
}
