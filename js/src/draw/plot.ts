import type { Store, Topic } from "../model/store";
import { CanvasPainter, wholeNameAt } from "./canvas-painter";
import { fill, h } from "./dom";
import { beforeFrame } from "./frame";
import type { Painter } from "./painter";
import { clamp } from "./scale";
import { highlight, select, type Target, type TipLine } from "./target";
import type { Theme } from "./theme";

/** What a view is given. It knows no host. */
export interface Context {
  readonly store: Store;
  readonly signal: AbortSignal;
  readonly theme: Theme;
  /** For a comparison shown alone: how Python names its other side. */
  readonly given?: string;
  /** True while a copy of the view is built for a figure. It is never on a screen. */
  readonly forPrint?: boolean;
  /** What the user chose in the view, never a default. Assign plain JSON: it is saved with the analysis. */
  readonly chosen: Record<string, unknown>;
  /** Fires "change" when everything must be drawn again: a new theme, or a new pixel ratio. */
  readonly look: EventTarget;
}

/** Contexts for parts that replace each other: each call ends the last one. They see changes of theme. */
export function succession(context: Context) {
  let lifetime = new AbortController();
  context.signal.addEventListener("abort", () => lifetime.abort());
  return (chosen = context.chosen): Context => {
    lifetime.abort();
    lifetime = new AbortController();
    return Object.create(context, { signal: { value: lifetime.signal }, chosen: { value: chosen } });
  };
}

/** Update now, for each new scene, and whenever one of these topics changes. */
export function follow({ store, signal }: Context, topics: Topic[], update: () => void): void {
  update();
  store.on(topics, update, signal);
}

/** One canvas, drawn again when one of its topics changes. `paint` returns false to get another frame. */
interface Layer {
  topics: Topic[];
  paint(painter: Painter): unknown;
}

export interface Point {
  x: number;
  y: number;
}

export interface Drag {
  move(point: Point): void;
  end(point: Point): void;
}

export interface Gestures {
  /** What lies at a point. Its rows are highlighted, and its tooltip shown. */
  hover?(point: Point): Target | null;
  /** "select" selects the rows that `hover` finds there. */
  click?: "select" | ((point: Point, event: PointerEvent) => void);
  /** Called once the pointer has moved far enough not to be a click. */
  drag?(from: Point, event: PointerEvent): Drag | null;
}

/** What a plot would like on a page. Without a height, it takes a share of its width. */
export interface Wishes {
  /** The width at which it shows everything. */
  width?(): number;
  height?(width: number): number;
  /** Below this height it would lose some of its lines. */
  least?(width: number): number;
}

const CLICK_SLACK = 4;

const plots = new WeakMap<Element, Plot>();

/** A stack of canvases that follows its element's size, with a tooltip and pointer gestures. */
export class Plot {
  readonly element: HTMLElement;
  width = 0;
  height = 0;
  wishes: Wishes = {};
  private readonly painters: (() => void)[] = [];
  private readonly tip = h("div", { class: "cw-tip", role: "tooltip", hidden: true });
  private target?: Target | null;
  private readonly unfinished = new Set<Layer>();

  constructor(
    private readonly context: Context,
    label: string,
    readonly layers: Layer[],
  ) {
    const canvases = layers.map((_, i) =>
      h("canvas", i ? { "aria-hidden": "true" } : { role: "img", "aria-label": label }),
    );
    this.element = h("div", { class: "cw-plot" }, ...canvases, this.tip);
    plots.set(this.element, this);
    if (context.forPrint) return;
    this.painters = layers.map((layer, i) => {
      const paint = () => this.paintLayer(layer, canvases[i], paint);
      context.store.on([...layer.topics, "display"], () => beforeFrame(paint), context.signal);
      return paint;
    });
    const observer = new ResizeObserver(() => {
      [this.width, this.height] = [this.element.clientWidth, this.element.clientHeight];
      this.repaint();
    });
    observer.observe(this.element);
    context.signal.addEventListener("abort", () => observer.disconnect());
    context.look.addEventListener("change", () => this.repaint(), { signal: context.signal });
  }

  static of(element: Element): Plot | undefined {
    return plots.get(element);
  }

  /** Draw these layers again, or all. */
  repaint(...layers: number[]): void {
    this.painters.forEach((paint, i) => {
      if (!layers.length || layers.includes(i)) beforeFrame(paint);
    });
  }

  private paintLayer(layer: Layer, canvas: HTMLCanvasElement, again: () => void): void {
    if (!this.width || !this.height || this.context.signal.aborted) return;
    const ratio = window.devicePixelRatio;
    const [width, height] = [Math.round(this.width * ratio), Math.round(this.height * ratio)];
    if (canvas.width !== width || canvas.height !== height || !canvas.style.width) {
      Object.assign(canvas, { width, height });
      Object.assign(canvas.style, { width: `${width / ratio}px`, height: `${height / ratio}px` });
    }
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    if (layer.paint(new CanvasPainter(context, ratio)) === false) {
      this.unfinished.add(layer);
      beforeFrame(again);
    } else {
      this.unfinished.delete(layer);
    }
    this.element.ariaBusy = String(this.unfinished.size > 0);
  }

  point(event: MouseEvent): Point {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** Listen on the plot, or on an element that lies over it. */
  listen({ hover, click, drag }: Gestures, target: HTMLElement = this.element): void {
    const { store } = this.context;
    const clicked = (at: Point, event: PointerEvent) =>
      click === "select" ? select(store, hover?.(at) ?? {}, event.shiftKey) : click?.(at, event);
    let pressed: { from: Point; drag?: Drag | null } | null = null;
    let point: Point = { x: 0, y: 0 };
    target.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      event.stopPropagation();
      target.setPointerCapture(event.pointerId);
      pressed = { from: this.point(event) };
    });
    // A notebook would take the press to select its cell, and the focus with it.
    target.addEventListener("mousedown", (event) => {
      event.preventDefault();
      event.stopPropagation();
      target.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
    });
    target.addEventListener("pointermove", (event) => {
      event.stopPropagation();
      point = this.point(event);
      if (!pressed) return this.pointAt(point, hover?.(point) ?? wholeNameAt(this.element, point));
      const moved = Math.hypot(point.x - pressed.from.x, point.y - pressed.from.y);
      if (pressed.drag === undefined && moved >= (click ? CLICK_SLACK : 0)) {
        this.leave();
        pressed.drag = drag?.(pressed.from, event) ?? null;
      }
      pressed.drag?.move(point);
    });
    for (const type of ["pointerup", "pointercancel"] as const) {
      target.addEventListener(type, (event) => {
        if (pressed?.drag) pressed.drag.end(point);
        else if (pressed && pressed.drag === undefined && type === "pointerup") clicked(pressed.from, event);
        pressed = null;
      });
    }
    target.addEventListener("pointerleave", () => this.leave());
  }

  private pointAt(point: Point, found?: Target | null): void {
    highlight(this.context.store, found ?? {});
    if (found) this.showTip(point, found.title, found.lines);
    else this.tip.hidden = true;
    this.target = found;
    found?.late?.then((lines) => {
      if (this.target === found && !this.tip.hidden)
        this.showTip(point, found.title, [...lines, ...found.lines]);
    });
  }

  leave(): void {
    this.tip.hidden = true;
    this.context.store.hoverRows();
  }

  showTip({ x, y }: Point, title: string, lines: TipLine[]): void {
    const { tip } = this;
    fill(
      tip,
      h("strong", {}, title),
      ...lines.flatMap(([name, value]) => [h("span", {}, name), h("b", {}, value)]),
    );
    tip.hidden = false;
    const bounds = (this.element.closest(".cw") ?? this.element).getBoundingClientRect();
    const origin = this.element.getBoundingClientRect();
    const place = (at: number, size: number, low: number, high: number) =>
      clamp(at + 14 + size > high ? at - 14 - size : at + 14, low, high - size);
    const left = place(x, tip.offsetWidth, bounds.left - origin.left, bounds.right - origin.left);
    const top = place(y, tip.offsetHeight, bounds.top - origin.top, bounds.bottom - origin.top);
    tip.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
  }
}
