/** Measuring, shortening and placing text, so that labels never overlap. */

import { type Box, fontOf, type Painter, TEXT_SIZE, type TextStyle } from "./painter";
import { paper, widthOnPaper } from "./paper";
import { inkOn, type Theme } from "./theme";

export type Font = Pick<TextStyle, "size" | "bold">;

const widths = new Map<string, number>();
let ruler: CanvasRenderingContext2D | null | undefined;

export function textWidth(text: string, font: Font = {}): number {
  if (ruler === undefined) ruler = document.createElement("canvas").getContext("2d");
  if (paper.isUp || !ruler) return (font.size ?? TEXT_SIZE) * widthOnPaper(text, font.bold);
  const key = `${font.size}${font.bold}${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    if (widths.size > 20_000) widths.clear();
    ruler.font = fontOf(font);
    width = ruler.measureText(text).width;
    widths.set(key, width);
  }
  return width;
}

/** A text that stands alone, shortened in the middle. Names in a list go through `names.ts`. */
export function fitted(text: string, room: number, font: Font = {}, tailShare = 0.4): string {
  const full = textWidth(text, font);
  if (full <= room) return text;
  const letters = Array.from(text);
  for (let kept = Math.floor((letters.length * room) / full); kept > 1; kept--) {
    // A very short stump reads better as a beginning.
    const tail = kept < 7 ? 0 : Math.floor(kept * tailShare);
    const short = [...letters.slice(0, kept - tail), "…", ...letters.slice(letters.length - tail)].join("");
    if (textWidth(short, font) <= room) return short;
  }
  return "…";
}

/** Hands out the free room of an area, first come first served. */
export class Room {
  private readonly taken: Box[] = [];

  constructor(private readonly area: Box) {}

  reserve(box: Box): void {
    this.taken.push(box);
  }

  take(box: Box): boolean {
    const { area } = this;
    const inside =
      box.x >= area.x &&
      box.y >= area.y &&
      box.x + box.width <= area.x + area.width &&
      box.y + box.height <= area.y + area.height;
    const free = inside && !this.taken.some((other) => overlap(box, other));
    if (free) this.reserve(box);
    return free;
  }

  /** The centre of a box of this size beside a point, as near to the direction `angle` as is free. */
  beside(
    x: number,
    y: number,
    width: number,
    height: number,
    gap: number,
    angle = 0,
  ): [number, number] | null {
    for (const turn of [0, 0.5, -0.5, 1, -1, 1.57, -1.57, 2.3, -2.3, 3.14]) {
      const [dx, dy] = [Math.cos(angle + turn), Math.sin(angle + turn)];
      const reach = gap + Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));
      if (this.take(centred(x + dx * reach, y + dy * reach, width, height)))
        return [x + dx * reach, y + dy * reach];
    }
    return null;
  }
}

const LEADERS = [14, 24, 36, 50];

/** Names a point from the nearest free place. From further off, if it `mayRoam`, a line leads to the point. */
export function paintBeside(
  painter: Painter,
  room: Room,
  text: string,
  { x, y }: { x: number; y: number },
  style: TextStyle,
  angle: number,
  mayRoam = true,
): void {
  for (const gap of [5, ...(mayRoam ? LEADERS : [])]) {
    const at = room.beside(x, y, textWidth(text, style) + 2, (style.size ?? TEXT_SIZE) + 1.5, gap, angle);
    if (!at) continue;
    const reach = Math.hypot(at[0] - x, at[1] - y);
    const along = (length: number) => [
      x + ((at[0] - x) * length) / reach,
      y + ((at[1] - y) * length) / reach,
    ];
    if (gap > 5) painter.path([...along(4), ...along(gap)], { stroke: style.color, alpha: 0.6 });
    painter.text(text, ...at, { ...style, align: "center" });
    return;
  }
}

export function centred(x: number, y: number, width: number, height: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export const BADGE_SIZE = 17;

/** A cluster's number on a disc of its colour, so that colour is never the only clue. */
export function paintBadge(
  painter: Painter,
  x: number,
  y: number,
  label: string,
  color: string,
  theme: Theme,
): void {
  painter.circle(x, y, BADGE_SIZE / 2 - 0.5, { fill: color, stroke: theme.background, width: 1.5 });
  painter.text(label, x, y, { color: inkOn(color), size: 10, bold: true, align: "center" });
}
