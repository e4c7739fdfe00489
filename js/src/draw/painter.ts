/** The drawing operations that views use, in CSS pixels. Back ends put them on a canvas or in a file. */

import type { Bitmap } from "./bitmap";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Style {
  fill?: string;
  stroke?: string;
  width?: number;
  alpha?: number;
  dash?: number[];
  closed?: boolean;
}

export interface TextStyle {
  color: string;
  size?: number;
  bold?: boolean;
  align?: "left" | "center" | "right";
  /** Degrees, clockwise, about the anchor. */
  rotate?: number;
  /** An outline in this colour keeps the text readable over marks. */
  halo?: string;
  /** The name that the text may be short for. */
  whole?: string;
  alpha?: number;
}

export interface Painter {
  /** Device pixels a CSS pixel. */
  readonly ratio: number;
  /** Snapped to whole device pixels, and at least one of them each way. */
  rect(x: number, y: number, width: number, height: number, fill: string, alpha?: number): void;
  /** Points are x0, y0, x1, y1, ...; a NaN lifts the pen. */
  path(points: ArrayLike<number>, style: Style): void;
  circle(x: number, y: number, radius: number, style: Style): void;
  /** Vertically centred on y. */
  text(text: string, x: number, y: number, style: TextStyle): void;
  image(source: Bitmap, to: Box, options?: { from?: Box; alpha?: number }): void;
  clipped(box: Box, draw: () => void): void;
}

const FONT = 'system-ui, -apple-system, "Segoe UI", "Liberation Sans", Arial, sans-serif';
export const TEXT_SIZE = 10.5;

export function fontOf({ size = TEXT_SIZE, bold }: Pick<TextStyle, "size" | "bold">): string {
  return `${bold ? 600 : 400} ${size}px ${FONT}`;
}
