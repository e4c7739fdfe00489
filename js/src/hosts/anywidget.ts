/** The store on an anywidget model. The explorer's model owns it; single views mount through its exports. */

import type { AnyModel } from "@anywidget/types";
import { Channel } from "../model/channel";
import { type Host, Refusal, type Shared } from "../model/host";
import { type Packed, pack, unpack } from "../model/packing";
import type { CutPayload, ScenePayload, ScoreTable } from "../model/payload";
import { Selection } from "../model/selection";
import { Store } from "../model/store";
import { mount, type OwnChoices } from "../views/mount";
import { kernelOf, watchKernel } from "./kernel";

const GONE = "This needs Python, which is gone.";

interface Answered<Value> {
  value: Value;
  answers: { client: string; sequence: number } | null;
}

interface FromPython {
  cut: CutPayload;
  selection: { rows: Int32Array };
  hover: Shared["hover"];
}

interface Reply {
  id?: string;
  result?: unknown;
  error?: string | null;
  remedies?: string[];
}

/** False after a reload or a lost connection, which leave a large scene out. */
function hasScene(model: AnyModel): boolean {
  return model.get("_scene")?.json.generation === model.get("_status").generation;
}

/** Asks for the scene whenever it is missing. Resolves once it is here. */
function keepScene(model: AnyModel): Promise<void> {
  return new Promise((resolve) => {
    const check = () => (hasScene(model) ? resolve() : model.send({ type: "scene" }));
    // Later, as a host may announce one trait of a message before it has set the next.
    for (const trait of ["_scene", "_status"]) model.on(`change:${trait}`, () => setTimeout(check));
    check();
  });
}

function connect(model: AnyModel, signal?: AbortSignal): Store {
  // Several pages may show one kernel's widget, and each hears the replies to all of them.
  const client = Math.random().toString(36).slice(2);
  let [alive, ended] = [true, false];
  const send = (message: object) => {
    const { json, buffers } = pack({ ...message, client, generation: store.scene.payload.generation });
    try {
      model.send(json, undefined, buffers);
    } catch (error) {
      if (alive) throw error;
    }
  };
  const channel = (name: keyof Shared) =>
    new Channel<unknown>((value, sequence) => send({ type: "share", channel: name, value, sequence }));
  const channels = {
    cut: channel("cut"),
    selection: channel("selection"),
    hover: channel("hover"),
    display: channel("display"),
  };

  const waiting = new Map<string, { request: object; hear: (reply: Reply) => void }>();
  let requests = 0;
  /** While the connection is down, Jupyter holds the request back. */
  const ask = (request: object, hear: (reply: Reply) => void) => {
    const id = `${client} ${requests++}`;
    waiting.set(id, { request, hear });
    send({ type: "request", id, ...request });
  };
  const host: Host = {
    get hasPython() {
      return alive;
    },
    share: (name, value, settled) => channels[name].set(value, settled),
    withdraw: (lane) => send({ type: "withdraw", lane: `${client} ${lane}` }),
    command: (type) => send({ type }),
    request: <Result>(name: string, args: object, lane = name) =>
      new Promise<Result | null>((resolve, reject) => {
        if (ended) return reject(new Error(GONE));
        // The answer must be about what is on screen.
        channels.cut.flush();
        channels.selection.flush();
        channels.display.flush();
        ask({ name, lane: `${client} ${lane}`, arguments: args }, ({ result, error, remedies }) =>
          error ? reject(new Refusal(error, remedies)) : resolve((result ?? null) as Result),
        );
      }),
  };
  const store: Store = new Store(host);
  model.on("msg:custom", (json: unknown, buffers: DataView[]) => {
    const reply = unpack<Reply>({ json, buffers });
    if (reply.id === undefined) return store.setStatus({ error: reply.error });
    waiting.get(reply.id)?.hear(reply);
    waiting.delete(reply.id);
  });

  const read = <Value>(trait: string) => unpack<Value>(model.get(trait) as Packed);
  const seen = new Map<string, unknown>();
  const changed = (trait: string) => {
    const differs = seen.get(trait) !== model.get(trait);
    seen.set(trait, model.get(trait));
    return differs;
  };

  /** A channel's value, if it has changed and is no late echo. */
  function news<Name extends keyof FromPython>(name: Name, newScene: boolean): FromPython[Name] | null {
    if (!changed(`_${name}`) && !newScene) return null;
    const { value, answers } = read<Answered<FromPython[Name]>>(`_${name}`);
    return newScene || channels[name].accepts(answers?.client === client ? answers.sequence : null)
      ? value
      : null;
  }

  function readModel(): void {
    if (!hasScene(model)) return;
    const newScene = changed("_scene");
    const newScores = changed("_scores");
    const cut = news("cut", newScene);
    if (cut && newScene) store.load(read<ScenePayload>("_scene"), read<ScoreTable>("_scores"), cut);
    else if (cut) store.showCut(cut);
    if (newScores && !newScene) store.showScores(read<ScoreTable>("_scores"));
    const selection = news("selection", newScene);
    if (selection) store.showSelection(Selection.ofRows(store.scene, selection.rows, store.selection));
    const hover = news("hover", newScene);
    if (hover) store.showHoveredRow(hover.row);
    if (changed("_status")) store.setStatus(model.get("_status"));
    if (changed("_progress")) store.setStatus({ progress: model.get("_progress") });
  }

  for (const trait of ["_scene", "_scores", "_cut", "_selection", "_hover", "_progress", "_status"]) {
    model.on(`change:${trait}`, readModel);
  }
  readModel();
  const picture = () => read<Answered<Shared["display"]>>("_display");
  store.showPicture(picture().value);
  // Each page keeps its own picture, until Python itself changes it.
  model.on(
    "change:_display",
    () => picture().answers || store.showPicture({ ...picture().value, zoom: null }),
  );
  // marimo runs the cells that read a widget when a page sets one of its traits, and at no other time.
  model.on("change:_status", () => {
    const { edits } = model.get("_status");
    if (edits === model.get("_edits_seen")) return;
    model.set("_edits_seen", edits);
    model.save_changes();
  });
  const followKernel = (isAlive: boolean, hasEnded: boolean) => {
    [alive, ended] = [isAlive, hasEnded];
    if (alive) send({ type: "catch up", wasLost: true });
    // Their answers may have gone down with the connection.
    for (const [id, { request, hear }] of alive ? [] : [...waiting]) {
      waiting.delete(id);
      if (ended) hear({ error: GONE });
      else ask({ ...request, again: true }, hear);
    }
    store.showPythonLost(!alive);
  };
  watchKernel(model, followKernel, signal);
  if (alive && kernelOf(model)) send({ type: "catch up", wasLost: false });
  return store;
}

/** Connect to a model for as long as `signal` allows. Returns the function that shows one of its views. */
export async function attach(model: AnyModel, signal?: AbortSignal) {
  await keepScene(model);
  const store = connect(model, signal);
  return (name: string, element: HTMLElement, own?: OwnChoices) => mount(name, store, element, own);
}
