import { h } from "./dom";
import { type Box, FONT, type Painter, type Style, TEXT_SIZE, type TextStyle } from "./painter";
import { textWidth } from "./text";

type Attributes = Record<string, string | number | undefined | false>;

// Half of a surrogate pair, or a control character, would make the whole file unreadable.
const NOT_IN_XML = /[\p{Cs}\p{Cc}\uFFFE\uFFFF]/gu;

let clips = 0;

const rounded = (length: number) => Math.round(length * 100) / 100;

function element(tag: string, attributes: Attributes, text?: string): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false)
      made.setAttribute(name, String(typeof value === "number" ? rounded(value) : value));
  }
  if (text) made.textContent = text.replace(NOT_IN_XML, " ");
  return made;
}

/** Collects what is painted as SVG that drawing programs and word processors read alike. */
export class SvgPainter implements Painter {
  readonly ratio = 2;
  readonly forPrint = true;
  /** Every colour that has filled or outlined a mark. */
  readonly colors = new Set<string>();
  /** The names that were shortened, and how many pixels the worst lacks across and down. */
  readonly shortened = new Map<string, string>();
  readonly lack = [0, 0];
  private readonly top = element("g", { "stroke-linejoin": "round", "font-family": FONT });
  private parent = this.top;
  /** Images are encoded only once the drawing that they belong to is finished. */
  private encodings: (() => void)[] = [];

  private snap(length: number): number {
    return Math.round(length * this.ratio) / this.ratio;
  }

  private mark(tag: string, shape: Attributes, { fill, stroke, width = 1, alpha = 1, dash }: Style): void {
    if (Object.values(shape).some((value) => typeof value === "number" && !Number.isFinite(value))) return;
    for (const color of [fill, stroke]) if (color) this.colors.add(color);
    const outline = stroke && { stroke, "stroke-width": width, "stroke-dasharray": dash?.join(" ") };
    const opacity = alpha < 1 && alpha.toPrecision(3);
    this.parent.append(element(tag, { ...shape, fill: fill ?? "none", ...outline, opacity }));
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

  roundedRect(box: Box, radius: number, style: Style): void {
    this.mark("rect", { ...box, rx: Math.min(radius, box.width / 2, box.height / 2) }, style);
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
    if (halo) this.parent.append(element("text", under, text));
    this.parent.append(element("text", { ...shared, fill: style.color }, text));
  }

  /** Cells are enlarged beforehand, since many programs would blur them. */
  image(source: HTMLCanvasElement, to: Box, options: { from?: Box; alpha?: number } = {}): void {
    const { from = { x: 0, y: 0, width: source.width, height: source.height }, alpha = 1 } = options;
    const [width, height] = (["width", "height"] as const).map((side) =>
      Math.ceil(from[side] * Math.max(Math.floor(Math.min(3 * to[side], 3000) / from[side]), 1)),
    );
    if (!width || !height) return;
    const image = element("image", { ...to, preserveAspectRatio: "none", opacity: alpha < 1 && alpha });
    this.parent.append(image);
    this.encodings.push(() => {
      const copy = h("canvas", { width, height });
      const context = copy.getContext("2d") as CanvasRenderingContext2D;
      context.imageSmoothingEnabled = false;
      context.drawImage(source, from.x, from.y, from.width, from.height, 0, 0, width, height);
      image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", copy.toDataURL());
    });
  }

  private grouped(attributes: Attributes, draw: () => void): void {
    const outer = this.parent;
    this.parent = outer.appendChild(element("g", attributes));
    draw();
    this.parent = outer;
  }

  clipped({ x, y, width, height }: Box, draw: () => void): void {
    const id = `clip${clips++}`;
    this.parent.appendChild(element("clipPath", { id })).append(element("rect", { x, y, width, height }));
    this.grouped({ "clip-path": `url(#${id})` }, draw);
  }

  /** Draw inside a box, from its corner. A drawing that returns false is unfinished, and is done again. */
  within(box: Box, draw: () => unknown): void {
    this.grouped({ transform: `translate(${this.snap(box.x)} ${this.snap(box.y)})` }, () =>
      this.clipped({ ...box, x: 0, y: 0 }, () => {
        while (draw() === false) {
          this.parent.replaceChildren();
          this.encodings = [];
        }
        for (const encode of this.encodings.splice(0)) encode();
      }),
    );
  }

  finish(title: string, width: number, height: number, background: string): SVGSVGElement {
    const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" });
    svg.append(element("title", {}, title), element("rect", { width, height, fill: background }), this.top);
    return svg as SVGSVGElement;
  }
}
