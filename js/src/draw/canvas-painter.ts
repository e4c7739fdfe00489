import type { Bitmap } from "./bitmap";
import { type Box, fontOf, type Painter, type Style, TEXT_SIZE, type TextStyle } from "./painter";
import { textWidth } from "./text";

interface Shortened {
  whole: string;
  covers(x: number, y: number): boolean;
}

const shortened = new WeakMap<Element, Shortened[]>();

/** The tooltip of a name that one of a plot's canvases shows shortened at a point. */
export function wholeNameAt(plot: Element, { x, y }: { x: number; y: number }) {
  const labels = [...plot.children].flatMap((canvas) => shortened.get(canvas) ?? []);
  const found = labels.find(({ covers }) => covers(x, y));
  return found && { title: found.whole, lines: [] };
}

export class CanvasPainter implements Painter {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    readonly ratio: number,
  ) {
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.lineJoin = "round";
    shortened.set(context.canvas, []);
  }

  private snap(length: number): number {
    return Math.round(length * this.ratio) / this.ratio;
  }

  rect(x: number, y: number, width: number, height: number, fill: string, alpha = 1): void {
    const { context } = this;
    const left = this.snap(Math.min(x, x + width));
    const top = this.snap(Math.min(y, y + height));
    context.fillStyle = fill;
    context.globalAlpha = alpha;
    context.fillRect(
      left,
      top,
      Math.max(this.snap(Math.max(x, x + width)) - left, 1 / this.ratio),
      Math.max(this.snap(Math.max(y, y + height)) - top, 1 / this.ratio),
    );
  }

  path(points: ArrayLike<number>, style: Style): void {
    const { context } = this;
    context.beginPath();
    for (let i = 0, penDown = false; i < points.length; i += 2) {
      const present = !Number.isNaN(points[i] + points[i + 1]);
      if (present && penDown) context.lineTo(points[i], points[i + 1]);
      else if (present) context.moveTo(points[i], points[i + 1]);
      penDown = present;
    }
    if (style.closed) context.closePath();
    this.finish(style);
  }

  circle(x: number, y: number, radius: number, style: Style): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.finish(style);
  }

  private finish({ fill, stroke, width = 1, alpha = 1, dash }: Style): void {
    const { context } = this;
    context.globalAlpha = alpha;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      if (dash) context.setLineDash(dash);
      context.stroke();
      if (dash) context.setLineDash([]);
    }
  }

  text(text: string, x: number, y: number, style: TextStyle): void {
    const { context } = this;
    const baseline = this.snap(0.35 * (style.size ?? TEXT_SIZE));
    context.save();
    context.translate(this.snap(x), this.snap(y));
    context.rotate(((style.rotate ?? 0) * Math.PI) / 180);
    context.font = fontOf(style);
    context.textAlign = style.align ?? "left";
    context.globalAlpha = style.alpha ?? 1;
    if (style.halo) {
      context.strokeStyle = style.halo;
      context.lineWidth = 3;
      context.strokeText(text, 0, baseline);
    }
    context.fillStyle = style.color;
    context.fillText(text, 0, baseline);
    context.restore();
    if (!style.whole || style.whole === text) return;
    const covers = (px: number, py: number) => {
      const own = new DOMMatrix().rotate(-(style.rotate ?? 0)).transformPoint({ x: px - x, y: py - y });
      const along =
        own.x / textWidth(text, style) + { left: 0, center: 0.5, right: 1 }[style.align ?? "left"];
      return along >= 0 && along <= 1 && Math.abs(own.y) <= 0.6 * (style.size ?? TEXT_SIZE);
    };
    shortened.get(context.canvas)?.push({ whole: style.whole, covers });
  }

  image(source: Bitmap, to: Box, options: { from?: Box; alpha?: number } = {}): void {
    const { context } = this;
    const from = options.from ?? { x: 0, y: 0, width: source.width, height: source.height };
    const [x, y] = [this.snap(to.x), this.snap(to.y)];
    const [width, height] = [this.snap(to.x + to.width) - x, this.snap(to.y + to.height) - y];
    // Cells stay square-edged when enlarged, and are averaged when there are more of them than pixels.
    context.imageSmoothingEnabled =
      from.width > width * this.ratio + 1 || from.height > height * this.ratio + 1;
    context.globalAlpha = options.alpha ?? 1;
    context.drawImage(source.canvas, from.x, from.y, from.width, from.height, x, y, width, height);
  }

  clipped({ x, y, width, height }: Box, draw: () => void): void {
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(this.snap(x), this.snap(y), this.snap(width), this.snap(height));
    context.clip();
    draw();
    context.restore();
  }
}
