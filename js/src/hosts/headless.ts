/** Figures with no browser. `export/figures.py` runs this in V8, and answers its questions one by one. */

import { type Figure, figureOf, type Order } from "../figures/figure";
import type { Host } from "../model/host";
import { unpack } from "../model/packing";
import type { CutPayload, ScenePayload, ScoreTable } from "../model/payload";
import type { Picture } from "../model/picture";
import { Selection } from "../model/selection";
import { Store } from "../model/store";
import { PAGES, VIEWS } from "../views/registry";
import { runNextTimer } from "./bare-window";

interface Encoded {
  json: unknown;
  buffers: string[];
}

interface Analysis {
  scores: ScoreTable;
  cut: CutPayload;
  selection: Int32Array;
}

const decode = <Value>({ json, buffers }: Encoded) =>
  unpack<Value>({ json, buffers: buffers.map((text) => Uint8Array.fromBase64(text)) });

const questions: { name: string; args: object; hear(answer: { result?: never; error?: string }): void }[] =
  [];
let outcome: { figure: Figure } | { refusal: string } | { fault?: string } | null = null;

const host: Host = {
  hasPython: true,
  share() {},
  withdraw() {},
  command() {},
  request: (name, args) =>
    new Promise((resolve, reject) => {
      const hear = ({ result, error }: { result?: never; error?: string }) =>
        error ? reject(new Error(error)) : resolve(result ?? null);
      questions.push({ name, args, hear });
    }),
};
const store = new Store(host);

function open(scene: Encoded, rest: Encoded): void {
  const { scores, cut, selection } = decode<Analysis>(rest);
  store.load(decode<ScenePayload>(scene), scores, cut);
  store.showSelection(Selection.ofRows(store.scene, selection, null));
}

function draw(view: string, picture: Picture, order: Omit<Order, "build">): void {
  outcome = null;
  const needs = PAGES.filter(({ views }) => views.includes(view)).map(({ suits }) => suits);
  if (needs[0] && !needs.some((suits) => suits?.(store.scene))) {
    outcome = { refusal: `This view needs ${needs[0].what}.` };
    return;
  }
  store.viewport = [0, store.scene.n];
  store.showPicture(picture);
  figureOf(store, { ...order, build: VIEWS[view] }).then(
    (figure) => (outcome = { figure }),
    (error: Error) =>
      (outcome = error.name === "Error" ? { refusal: error.message } : { fault: error.stack }),
  );
}

/** Promises move on only between calls. Gives the outcome, a question, or nothing if it must be called again. */
function step() {
  if (outcome) return outcome;
  if (questions.length) return { name: questions[0].name, args: questions[0].args };
  return runNextTimer() ? {} : { fault: "The figure waits for nothing." };
}

function answer(encoded: Encoded): void {
  questions.shift()?.hear(decode(encoded));
}

Object.assign(globalThis, { easel: { open, draw, step, answer } });
