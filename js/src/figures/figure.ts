/** A view as a picture for a page. A copy of it is built away from the screen, and painted at a size of its own. */

import { h } from "../draw/dom";
import { onPaper } from "../draw/paper";
import type { Context } from "../draw/plot";
import { clamp } from "../draw/scale";
import { LIGHT, type Theme } from "../draw/theme";
import type { Host } from "../model/host";
import type { Chosen } from "../model/picture";
import type { Store } from "../model/store";
import { caption, clusterKey } from "./key";
import { SvgPainter } from "./svg-painter";
import { typeset } from "./typeset";

export interface Order {
  build(context: Context): HTMLElement;
  /** One section of the view, by its `data-view`. */
  part?: string | null;
  chosen: Chosen;
  given?: string | null;
  theme?: Theme;
  /** The figure has these exactly. Without them it takes what it needs. */
  width?: number | null;
  height?: number | null;
  caption: boolean;
}

export interface Figure {
  svg: string;
  width: number;
  height: number;
}

const MARGIN = 12;
const WIDTH = { usual: 720, ofGrid: 1080, most: 3600, mostOfGrid: 1800 };
const SLACK = 16;
const GROWTHS = 3;
const MOST_SPARE = 600;
/** Names may take this share of a size that was asked for. Beyond it, all is drawn smaller. */
const NAMES_SHARE = 0.25;

/** The store as it is now, with a host that answers each question once. `settle` waits for all answers. */
function stillOf(live: Store) {
  const asked = new Map<string, Promise<unknown>>();
  let count = 0;
  const request: Host["request"] = <Result>(name: string, args: object, lane?: string) => {
    const key = JSON.stringify([name, args]);
    if (!asked.has(key)) asked.set(key, live.host.request(name, args, lane));
    count++;
    return asked.get(key) as Promise<Result | null>;
  };
  const store = live.still({
    hasPython: live.host.hasPython,
    request,
    share() {},
    withdraw() {},
    command() {},
  });
  async function settle(): Promise<void> {
    for (let before = -1; before < count; ) {
      before = count;
      await Promise.allSettled(asked.values());
      // Twice: a view hears its answer, and only then sets a timer for its next question.
      for (const _ of [1, 2]) await new Promise((done) => setTimeout(done));
    }
  }
  return { store, settle };
}

function retitle(view: HTMLElement, title: unknown): string {
  const own = view.querySelector(":scope > .cw-tools h3");
  const label =
    view.matches(".cw-panes") || view.querySelector(".cw-grid")
      ? null
      : view.querySelector("canvas")?.getAttribute("aria-label");
  const wanted = typeof title === "string" ? title : (own?.textContent ?? label ?? "");
  if (own) own.textContent = wanted;
  else view.prepend(h("div", { class: "cw-tools" }, h("h3", {}, wanted)));
  return wanted || "Clusters";
}

/** `spare` is what names lacked in a trial, across and down. */
function paint(page: HTMLElement, order: Order, theme: Theme, [wider, taller]: number[]) {
  const lay = (width: number) => typeset(page, width - 2 * MARGIN, theme, taller);
  const isGrid = Boolean(page.querySelector(".cw-grid"));
  const { needs, wants } = lay(WIDTH.usual);
  const [usual, most] = isGrid ? [WIDTH.ofGrid, WIDTH.mostOfGrid] : [WIDTH.usual, WIDTH.most];
  const grown = (asked: number, lack: number) => asked + Math.max(lack - NAMES_SHARE * asked, 0);
  const lack = wider * (isGrid ? 2 : 1);
  const wished = order.width ? grown(order.width, lack) : clamp(wants + 2 * MARGIN, usual, most) + lack;
  let width = Math.ceil(Math.max(wished, needs + 2 * MARGIN));
  const least = lay(width).least + 2 * MARGIN + taller;
  const scale = Math.min((order.width ?? width) / width, (order.height ?? least) / least, 1);
  if (order.width) width = order.width / scale;
  const block = lay(width);
  const height = order.height ? order.height / scale : Math.ceil(block.usual + 2 * MARGIN);
  const painter = new SvgPainter();
  block.paint(painter, MARGIN, MARGIN, Math.max(height - 2 * MARGIN, block.least));
  if (!order.width) width = Math.min(width, Math.ceil(block.reach + 2 * MARGIN));
  return { painter, scale, page: { x: 0, y: 0, width, height } };
}

export async function figureOf(live: Store, order: Order): Promise<Figure> {
  const { store, settle } = stillOf(live);
  const { theme = LIGHT, chosen, part } = order;
  const lifetime = new AbortController();
  const context = { store, theme, signal: lifetime.signal, look: new EventTarget(), forPrint: true };

  /** Without `notes`, it is a trial. */
  async function drawn(spare: number[], notes?: HTMLElement[]) {
    // Built anew each time, since a view remembers its layout.
    const whole = order.build({ ...context, given: order.given ?? undefined, chosen: { ...chosen } });
    await settle();
    const view = (part && whole.querySelector<HTMLElement>(`[data-view="${part}"]`)) || whole;
    const notice = [whole, view].map((each) => each.querySelector(":scope > .cw-notice:not([hidden])"));
    const refusal = store.status.error ?? notice.find(Boolean)?.firstChild?.textContent;
    if (refusal) throw new Error(refusal);
    const frame = view.matches(".cw-grid") ? h("div", {}, view) : view;
    const title = retitle(frame, chosen.title);
    const page = h("div", { class: "cw-panes" }, frame, h("div", {}, ...(notes ?? [])));
    return { title, ...onPaper(Math.max(...spare), !notes, () => paint(page, order, theme, spare)) };
  }

  try {
    // A trial finds what the key must hold, and how much room the names lack.
    let spare = [0, 0];
    let trial = (await drawn(spare)).painter;
    for (let round = 0; round < GROWTHS && trial.shortened.size; round++) {
      const { lack } = trial;
      const grown = spare.map((pixels, side) =>
        Math.min(pixels + (lack[side] && Math.ceil(lack[side]) + SLACK), MOST_SPARE),
      );
      const tried = (await drawn(grown)).painter;
      // Some names have no way to use the room.
      if (tried.shortened.size >= trial.shortened.size && Math.max(...tried.lack) >= Math.max(...lack)) break;
      [spare, trial] = [grown, tried];
    }
    const { colors, shortened: left } = trial;
    const { clustering } = store;
    // The key has the sizes of the final clusters.
    const isUnderWay = typeof chosen.iteration === "number";
    const sentences = [[...left].map(([whole, short]) => `${short} is ${whole}`).join("; ")];
    if (order.caption) sentences.push(caption(store));
    const { title, painter, page, scale } = await drawn(spare, [
      ...(clustering.count > 0 && colors.has(clustering.color(0)) && !isUnderWay ? [clusterKey(store)] : []),
      ...sentences.map((text) => h("p", {}, h("small", {}, text))),
    ]);
    const [width, height] = [page.width, page.height].map((length) => Math.round(length * scale));
    return { svg: painter.finish(title, page, scale, theme.background), width, height };
  } finally {
    lifetime.abort();
  }
}
