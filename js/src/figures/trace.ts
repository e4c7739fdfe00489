/** Copies laid-out elements to SVG: plots by their own drawing code, and the text and boxes around them. */

import type { Box } from "../draw/painter";
import { Plot } from "../draw/plot";
import type { SvgPainter } from "../draw/svg-painter";
import { hex } from "../draw/theme";

let swatch: CanvasRenderingContext2D | undefined;
const plainColors = new Map<string, [hex: string, alpha: number]>();

/** Any CSS colour as hex and opacity, which is all that older programs read. */
function plainColor(color: string): [hex: string, alpha: number] {
  let plain = plainColors.get(color);
  if (!plain) {
    swatch ??= document
      .createElement("canvas")
      .getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    swatch.clearRect(0, 0, 1, 1);
    swatch.fillStyle = color;
    swatch.fillRect(0, 0, 1, 1);
    const { data } = swatch.getImageData(0, 0, 1, 1);
    plain = [hex(data.subarray(0, 3)), data[3] / 255];
    plainColors.set(color, plain);
  }
  return plain;
}

/** A text node's lines as the browser broke them. */
function linesOf(node: Text): { text: string; rect: DOMRect }[] {
  const range = document.createRange();
  const lines: { text: string; rect: DOMRect }[] = [];
  for (const { 0: word, index } of node.data.matchAll(/[^\s-]*-\s*|[^\s-]+\s*/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.trimEnd().length);
    const [rect] = range.getClientRects();
    const last = lines.at(-1);
    if (!rect) continue;
    if (last && Math.abs(last.rect.top - rect.top) < 3) {
      const left = Math.min(last.rect.left, rect.left);
      last.rect = new DOMRect(left, rect.top, Math.max(last.rect.right, rect.right) - left, rect.height);
      last.text += word;
    } else {
      lines.push({ text: word, rect });
    }
  }
  return lines;
}

/** Paints `top` with its corner at `margin`, and returns how far right and down its content reaches. */
export function trace(
  painter: SvgPainter,
  top: HTMLElement,
  margin: number,
): { width: number; height: number } {
  const origin = top.getBoundingClientRect();
  const reach = { width: 0, height: 0 };
  const boxOf = ({ x, y, width, height }: DOMRect): Box => ({
    x: x - origin.x + margin,
    y: y - origin.y + margin,
    width,
    height,
  });
  let clips = 0;
  const include = ({ x, y, width, height }: Box) => {
    if (clips) return;
    reach.width = Math.max(reach.width, x + width);
    reach.height = Math.max(reach.height, y + height);
  };

  function write(text: string, box: Box, style: CSSStyleDeclaration): void {
    const [color, alpha] = plainColor(style.color);
    const font = { size: Number.parseFloat(style.fontSize), bold: Number(style.fontWeight) >= 600 };
    painter.text(text.trim(), box.x, box.y + box.height / 2, { color, alpha, ...font });
    include(box);
  }

  function paintBox(box: Box, style: CSSStyleDeclaration): void {
    const [fill, alpha] = plainColor(style.backgroundColor);
    if (alpha) painter.roundedRect(box, Number.parseFloat(style.borderTopLeftRadius), { fill, alpha });
    for (const side of ["Top", "Right", "Bottom", "Left"] as const) {
      const thickness = Number.parseFloat(style[`border${side}Width`]);
      const [color, opacity] = plainColor(style[`border${side}Color`]);
      if (!thickness || !opacity) continue;
      const x = side === "Right" ? box.x + box.width - thickness : box.x;
      const y = side === "Bottom" ? box.y + box.height - thickness : box.y;
      const upright = side === "Left" || side === "Right";
      painter.rect(x, y, upright ? thickness : box.width, upright ? box.height : thickness, color, opacity);
    }
  }

  function visit(element: HTMLElement): void {
    const style = getComputedStyle(element);
    if (style.display === "none" || style.visibility === "hidden") return;
    const box = boxOf(element.getBoundingClientRect());
    if (element instanceof HTMLSelectElement) {
      write(element.selectedOptions[0]?.text ?? "", box, style);
      return;
    }
    paintBox(box, style);
    const plot = Plot.of(element);
    if (plot?.width && plot.height) {
      for (const layer of plot.layers) painter.within(box, () => layer.paint(painter));
      include(box);
    }
    const visitChildren = () => {
      for (const child of element.childNodes) {
        if (child instanceof HTMLElement) visit(child);
        // Bare text beside a title tells the user what to do, which a figure need not.
        else if (child instanceof Text && !element.matches(".cw-tools"))
          for (const { text, rect } of linesOf(child)) write(text, boxOf(rect), style);
      }
    };
    const spills = element.scrollWidth > box.width + 1 || element.scrollHeight > box.height + 1;
    if (style.overflow === "visible" || !spills) {
      visitChildren();
      return;
    }
    include(box);
    clips++;
    painter.clipped(box, visitChildren);
    clips--;
  }

  visit(top);
  return reach;
}
