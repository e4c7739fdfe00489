/** A figure as a file that a browser downloads. */

import { h } from "../draw/dom";
import type { Figure } from "./figure";
import { HEADER_BYTES, resolutionChunk } from "./png";

/** Pixels a CSS pixel: 384 to the inch. */
const SCALE = 4;
/** Browsers refuse canvases beyond these; the second is the limit of iOS. */
const LONGEST_SIDE = 16_000;
const MOST_PIXELS = 4096 ** 2;

export function svgFile({ svg }: Figure): Blob {
  return new Blob([`<?xml version="1.0" encoding="UTF-8"?>\n${svg}\n`], { type: "image/svg+xml" });
}

export async function pngFile(figure: Figure): Promise<Blob> {
  const { width, height } = figure;
  const scale = Math.min(
    SCALE,
    LONGEST_SIDE / Math.max(width, height),
    Math.sqrt(MOST_PIXELS / (width * height)),
  );
  const image = h("img", { src: URL.createObjectURL(svgFile(figure)) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = h("canvas", { width: Math.floor(width * scale), height: Math.floor(height * scale) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise<Blob | null>((done) => canvas.toBlob(done));
  if (!png) throw new Error("This browser cannot make a PNG so large. Download the SVG.");
  const parts = [png.slice(0, HEADER_BYTES), resolutionChunk(96 * scale), png.slice(HEADER_BYTES)];
  return new Blob(parts, { type: "image/png" });
}

export function download(name: string, content: Blob): void {
  const link = h("a", { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
