/** The store on a page with no Python, from what `export/page.py` has written into it. */

import { button } from "../draw/controls";
import { fill } from "../draw/dom";
import { figureOf } from "../figures/figure";
import { Clustering } from "../model/clustering";
import type { Host } from "../model/host";
import { unpack } from "../model/packing";
import type { CutPayload, CutScore, ScenePayload, ScoreTable } from "../model/payload";
import type { Picture } from "../model/picture";
import { Store } from "../model/store";
import { mount } from "../views/mount";
import { VIEWS } from "../views/registry";

interface Answer {
  name: string;
  /** It answers any request whose arguments include these. */
  args: Record<string, unknown>;
  result?: unknown;
  error?: string;
}

interface Page {
  scene: ScenePayload;
  scores: ScoreTable;
  display: Picture;
  /** The drawer's views whose answers are here. */
  views: string[];
  answers: Answer[];
  /** The saved cut comes first. */
  cuts: { cut: CutPayload; score: CutScore; answers: Answer[] }[];
}

/** Views do without these, rather than complain. */
const OPTIONAL = ["score", "tile", "matrix"];

function readPage(): Page {
  const { json, buffers } = JSON.parse(document.getElementById("cw-data")?.textContent ?? "");
  const decode = (base64: string) => {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
  };
  return unpack<Page>({ json, buffers: buffers.map(decode) });
}

function open(page: Page): Store {
  const host: Host = {
    hasPython: false,
    canShow: (view) => page.views.includes(view),
    share(channel, _, settled) {
      // Where Python would reassign the rows after a cut, its labels are here.
      const known = page.cuts.find(({ cut }) => cut.labels && cut.k === store.k);
      if (channel === "cut" && settled && known) store.showCut({ ...known.cut, height: store.height });
    },
    withdraw() {},
    command() {},
    async request<Result>(name: string, args: object) {
      const given = args as Answer["args"];
      const found = [...page.answers, ...(ofCuts.get(store.clustering.key) ?? [])].find(
        (answer) =>
          answer.name === name && Object.entries(answer.args).every(([key, value]) => given[key] === value),
      );
      if (found?.error) throw new Error(found.error);
      if (found || OPTIONAL.includes(name)) return (found?.result ?? null) as Result | null;
      throw new Error("That needs Python, and this page stands alone.");
    },
  };
  const store: Store = new Store(host);
  const ofCuts = new Map<string, Answer[]>();
  store.load(page.scene, page.scores, page.cuts[0].cut);
  store.showPicture(page.display);
  for (const { cut, score, answers } of page.cuts.toReversed()) {
    const clustering = new Clustering(store.scene, cut.k, cut);
    store.scores.add(clustering, score);
    ofCuts.set(clustering.key, answers);
  }
  return store;
}

function showExplorer(store: Store, saved: CutPayload, element: HTMLElement): void {
  const { key } = store.clustering;
  mount("explorer", store, element);
  const back = button("Back to the saved clusters", () => store.showCut(saved));
  const update = () => {
    back.hidden = store.clustering.key === key;
  };
  update();
  store.on(["cut"], update, new AbortController().signal);
  element.querySelector(".cw-actions")?.prepend(back);
}

/** A report's figures are still, as they must agree with its text, and are vectors, to print sharply. */
async function showFigure(store: Store, element: HTMLElement): Promise<void> {
  const order = {
    build: VIEWS[element.dataset.figure as string],
    chosen: {},
    width: Number(element.dataset.width),
    height: Number(element.dataset.height) || null,
    caption: false,
  };
  const content = await figureOf(store, order).then(
    ({ svg }) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement,
    (error: Error) => `Not drawn: ${error.message}`,
  );
  fill(element, content);
}

async function start(): Promise<void> {
  const page = readPage();
  const store = open(page);
  const explorer = document.getElementById("cw-explorer");
  if (explorer) showExplorer(store, page.cuts[0].cut, explorer);
  for (const element of document.querySelectorAll<HTMLElement>("[data-figure]"))
    await showFigure(store, element);
  document.body.ariaBusy = "false";
}

start();
