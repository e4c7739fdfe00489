/** As much of PNG as a figure needs: to embed a bitmap, and to state a picture's size on paper. */

import { zlibSync } from "fflate";
import type { Bitmap } from "../draw/bitmap";

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
export const HEADER_BYTES = 33;

const bytesOf = (...words: number[]) =>
  words.flatMap((word) => [24, 16, 8, 0].map((by) => (word >>> by) & 255));

function chunk(type: string, data: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(data.length + 12);
  bytes.set([...bytesOf(data.length), ...Array.from(type, (letter) => letter.charCodeAt(0))]);
  bytes.set(data, 8);
  let crc = ~0;
  for (const byte of bytes.subarray(4, -4)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  bytes.set(bytesOf(~crc), data.length + 8);
  return bytes;
}

/** It follows the header. A word processor learns the size on paper from it. */
export function resolutionChunk(pixelsPerInch: number): Uint8Array<ArrayBuffer> {
  const perMetre = Math.round(pixelsPerInch / 0.0254);
  return chunk("pHYs", [...bytesOf(perMetre, perMetre), 1]);
}

export function dataUrl({ width, height, pixels }: Bitmap): string {
  const [source, line] = [new Uint8Array(pixels.buffer), 4 * width];
  // Each line begins with its filter, which is none.
  const lines = new Uint8Array(height * (line + 1));
  for (let y = 0; y < height; y++) lines.set(source.subarray(y * line, (y + 1) * line), y * (line + 1) + 1);
  const header = chunk("IHDR", [...bytesOf(width, height), 8, 6, 0, 0, 0]);
  let text = "";
  for (const part of [SIGNATURE, header, chunk("IDAT", zlibSync(lines, { level: 3 })), chunk("IEND", [])])
    for (let at = 0; at < part.length; at += 8192) text += String.fromCharCode(...part.slice(at, at + 8192));
  return `data:image/png;base64,${btoa(text)}`;
}
