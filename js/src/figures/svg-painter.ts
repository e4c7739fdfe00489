import { Bitmap } from "../draw/bitmap";
import { type Box, type Painter, type Style, TEXT_SIZE, type TextStyle } from "../draw/painter";
import { PAPER_FONT } from "../draw/paper";
import { textWidth } from "../draw/text";
import { hex } from "../draw/theme";
import { dataUrl } from "./png";

type Attributes = Record<string, string | number | undefined | false>;

// Half of a surrogate pair, or a control character, would make the whole file unreadable.
const NOT_IN_XML = /[\p{Cs}\p{Cc}\uFFFE\uFFFF]/gu;
/** Up to this many cells are shapes, which stay sharp in every program. */
const MOST_SHAPES = 4000;
/** An image is enlarged while it has fewer pixels than this. */
const MOST_ENLARGED = 600_000;

let clips = 0;

const rounded = (length: number) => Math.round(length * 100) / 100;
const escaped = (text: string) =>
  text.replace(NOT_IN_XML, " ").replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function tag(name: string, attributes: Attributes, content?: string): string {
  let written = `<${name}`;
  for (const [key, value] of Object.entries(attributes))
    if (value !== undefined && value !== false)
      written += ` ${key}="${typeof value === "number" ? rounded(value) : escaped(value)}"`;
  return content === undefined ? `${written}/>` : `${written}>${content}</${name}>`;
}

/** Collects what is painted as SVG that drawing programs and word processors read alike. */
export class SvgPainter implements Painter {
  readonly ratio = 2;
  /** Every colour that has filled or outlined a mark. */
  readonly colors = new Set<string>();
  /** The names that were shortened, and how many pixels the worst lacks across and down. */
  readonly shortened = new Map<string, string>();
  readonly lack = [0, 0];
  /** Images are encoded last, so that a trial costs little. */
  private readonly parts: (string | (() => string))[] = [];

  private snap(length: number): number {
    return Math.round(length * this.ratio) / this.ratio;
  }

  private mark(name: string, shape: Attributes, { fill, stroke, width = 1, alpha = 1, dash }: Style): void {
    if (Object.values(shape).some((value) => typeof value === "number" && !Number.isFinite(value))) return;
    for (const color of [fill, stroke]) if (color) this.colors.add(color);
    const outline = stroke && { stroke, "stroke-width": width, "stroke-dasharray": dash?.join(" ") };
    // Whole opacity would make a layer of each mark, which is slow to print.
    const faint = alpha < 1 && alpha.toPrecision(3);
    const opacity = { "fill-opacity": fill && faint, "stroke-opacity": stroke && faint };
    this.parts.push(tag(name, { ...shape, fill: fill ?? "none", ...outline, ...opacity }));
  }

  rect(x: number, y: number, width: number, height: number, fill: string, alpha = 1): void {
    const [left, top] = [this.snap(Math.min(x, x + width)), this.snap(Math.min(y, y + height))];
    const box = {
      x: left,
      y: top,
      width: Math.max(this.snap(Math.max(x, x + width)) - left, 1 / this.ratio),
      height: Math.max(this.snap(Math.max(y, y + height)) - top, 1 / this.ratio),
    };
    this.mark("rect", box, { fill, alpha });
  }

  path(points: ArrayLike<number>, style: Style): void {
    let d = "";
    for (let i = 0, penDown = false; i < points.length; i += 2) {
      const present = Number.isFinite(points[i] + points[i + 1]);
      if (present) d += `${penDown ? "L" : "M"}${rounded(points[i])} ${rounded(points[i + 1])}`;
      penDown = present;
    }
    if (d) this.mark("path", { d: style.closed ? `${d}Z` : d }, style);
  }

  circle(x: number, y: number, radius: number, style: Style): void {
    this.mark("circle", { cx: x, cy: y, r: radius }, style);
  }

  text(text: string, x: number, y: number, style: TextStyle): void {
    if (!text || !Number.isFinite(x + y)) return;
    const { size = TEXT_SIZE, alpha = 1, halo, whole = text } = style;
    if (whole !== text) {
      this.shortened.set(whole, text);
      const missing = textWidth(whole, style) - textWidth(text, style);
      for (const side of !style.rotate ? [0] : style.rotate === -90 ? [1] : [0, 1])
        this.lack[side] = Math.max(this.lack[side], missing);
    }
    const shared = {
      x,
      y: y + 0.35 * size,
      transform: Boolean(style.rotate) && `rotate(${style.rotate} ${rounded(x)} ${rounded(y)})`,
      "font-size": size,
      "font-weight": style.bold && "bold",
      "text-anchor": { left: undefined, center: "middle", right: "end" }[style.align ?? "left"],
      opacity: alpha < 1 && alpha,
    };
    // A copy underneath, since not every program knows `paint-order`.
    const under = { ...shared, fill: halo, stroke: halo, "stroke-width": 3, "aria-hidden": "true" };
    if (halo) this.parts.push(tag("text", under, escaped(text)));
    this.parts.push(tag("text", { ...shared, fill: style.color }, escaped(text)));
  }

  image(source: Bitmap, to: Box, options: { from?: Box; alpha?: number } = {}): void {
    const { from = { x: 0, y: 0, width: source.width, height: source.height }, alpha = 1 } = options;
    if (!(from.width > 0 && from.height > 0 && to.width > 0 && to.height > 0)) return;
    const pixelAt = (x: number, y: number) => source.pixels[(from.y + y) * source.width + from.x + x];
    const [across, down] = [to.width / from.width, to.height / from.height];
    if (source.pixels.length <= MOST_SHAPES && Math.min(across, down) >= 2) {
      this.grouped({ "shape-rendering": "crispEdges" }, () => {
        for (let y = 0; y < from.height; y++)
          for (let x = 0; x < from.width; x++) {
            const fill = hex([0, 8, 16].map((shift) => (pixelAt(x, y) >> shift) & 255));
            this.rect(to.x + x * across, to.y + y * down, across, down, fill, alpha);
          }
      });
      return;
    }
    this.parts.push(() => {
      // Cells are enlarged beforehand, since many programs would blur them.
      const most = MOST_ENLARGED / source.pixels.length;
      const both = Math.min(across, down) >= 1;
      const [wider, taller] = [across, down].map((size) =>
        Math.max(Math.floor(Math.min(2 * size, both ? Math.sqrt(most) : most)), 1),
      );
      const copy = new Bitmap(from.width * wider, from.height * taller).write((pixels) => {
        for (let y = 0, at = 0; y < from.height * taller; y++)
          for (let x = 0; x < from.width * wider; x++)
            pixels[at++] = pixelAt((x / wider) | 0, (y / taller) | 0);
      });
      const look = { preserveAspectRatio: "none", opacity: alpha < 1 && alpha };
      const crisp = Math.min(across, down) >= 0.25 && Math.max(across, down) > 1;
      const edges = crisp && { "image-rendering": "optimizeSpeed", style: "image-rendering:pixelated" };
      return tag("image", { ...to, ...look, ...edges, "xlink:href": dataUrl(copy) });
    });
  }

  private grouped(attributes: Attributes, draw: () => void): void {
    this.parts.push(tag("g", attributes).replace(/\/>$/, ">"));
    draw();
    this.parts.push("</g>");
  }

  clipped({ x, y, width, height }: Box, draw: () => void): void {
    const id = `clip${clips++}`;
    this.parts.push(tag("clipPath", { id }, tag("rect", { x, y, width, height })));
    this.grouped({ "clip-path": `url(#${id})` }, draw);
  }

  at(x: number, y: number, draw: () => void): void {
    this.grouped({ transform: `translate(${this.snap(x)} ${this.snap(y)})` }, draw);
  }

  /** What was painted on `page` is shown at `scale`. */
  finish(title: string, page: Box, scale: number, background: string): string {
    const root = {
      xmlns: "http://www.w3.org/2000/svg",
      "xmlns:xlink": "http://www.w3.org/1999/xlink",
      width: Math.round(page.width * scale),
      height: Math.round(page.height * scale),
      viewBox: `0 0 ${rounded(page.width)} ${rounded(page.height)}`,
      role: "img",
    };
    const marks = this.parts.map((part) => (typeof part === "string" ? part : part())).join("\n");
    const content = [
      tag("title", {}, escaped(title)),
      tag("rect", { ...page, fill: background }),
      tag("g", { "stroke-linejoin": "round", "font-family": PAPER_FONT }, marks),
    ];
    return tag("svg", root, content.join("\n"));
  }
}
