/** The numbers of the current cut. A number that Python has not sent yet shows as pending. */

import { range } from "d3-array";
import { button } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { counted, formatCount, formatFixed, formatNumber } from "../../draw/format";
import { beforeFrame } from "../../draw/frame";
import { type Context, follow } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import { highlighting } from "../../draw/target";
import { NOISE } from "../../model/clustering";
import type { Store } from "../../model/store";
import { clusterDisc, describeCluster, givenNameLabel } from "../parts/clusters";
import { structureFlag } from "../parts/structure";
import { clusterEditor } from "./cluster-editor";
import { progressBar } from "./progress";

const MOST_CHIPS = 40;
/** Names share about this many pixels, within bounds for each. */
const [NAMES_IN_CHIPS, SHORTEST_NAME, LONGEST_NAME] = [1000, 90, 280];

function stat(name: string, label: string, shown: HTMLElement = h("b")) {
  const caption = h("span", {}, label);
  const remark = h("small");
  const element = h("div", { class: "cw-stat", "data-stat": name }, caption, shown, remark);
  /** `value` is undefined while pending, and NaN where the statistic has none. */
  const show = (value: number | undefined, text: (value: number) => string, note = "") => {
    if (value === undefined) delete element.dataset.value;
    else element.dataset.value = String(value);
    element.ariaBusy = String(value === undefined);
    const written = value === undefined ? "…" : Number.isNaN(value) ? "–" : text(value);
    if (shown instanceof HTMLInputElement) shown.value = written;
    else shown.textContent = written;
    remark.textContent = note;
  };
  return { element, caption, show };
}

function chip(store: Store, group: number): HTMLElement {
  const { clustering, scene } = store;
  const description = `${clustering.title(group)}: ${counted(clustering.size(group), scene.payload.noun)}`;
  const named = range(Math.min(clustering.count, MOST_CHIPS)).filter((each) => clustering.givenName(each));
  const room = clamp(NAMES_IN_CHIPS / named.length, SHORTEST_NAME, LONGEST_NAME);
  const element = h(
    "button",
    {
      type: "button",
      class: "cw-chip",
      title: description,
      "aria-label": clustering.givenName(group) === null ? description : `${group + 1}, ${description}`,
      "data-cluster": group + 1,
      "data-size": clustering.size(group),
      onclick: () => store.selectCluster(group),
      ...highlighting(store, group === NOISE ? {} : { group }),
    },
    clusterDisc(clustering, group),
    " ",
    group === NOISE ? h("span", {}, clustering.title(group)) : givenNameLabel(clustering, group, room),
    ` ${formatCount(clustering.size(group))}`,
  );
  // The chip's own tooltip gains the cluster's description once it is pointed at or has the focus.
  for (const inner of element.querySelectorAll("[title]")) inner.removeAttribute("title");
  const describe = async () => {
    const line = clustering === store.clustering && (await describeCluster(store, group));
    if (line) element.title = `${description}\n${line}`;
  };
  for (const type of ["pointerenter", "focus"]) element.addEventListener(type, describe);
  return element;
}

function flag(text: string, title: string): HTMLElement {
  return h("span", { class: "cw-flag", title }, text);
}

/** While a plot is pressed the element keeps its height, or a further line would move the plot under the pointer. */
function steadyUnderGestures(element: HTMLElement, signal: AbortSignal): HTMLElement {
  const hold = (event: Event) => {
    const isHeld =
      event.type === "pointerdown" &&
      event.composedPath().some((each) => each instanceof Element && each.matches(".cw-plot"));
    element.style.height = isHeld ? `${element.getBoundingClientRect().height}px` : "";
    element.classList.toggle("cw-held", isHeld);
  };
  for (const type of ["pointerdown", "pointerup", "pointercancel"])
    document.addEventListener(type, hold, { capture: true, signal });
  return element;
}

export function readouts(context: Context): HTMLElement {
  const { store, signal } = context;
  const input = h("input", { type: "number", min: 1, step: 1, "aria-label": "k", onchange: typeK });
  const k = stat("k", "k", input);
  const fixedK = h("b");
  input.after(fixedK);
  const height = stat("height", "Height");
  const silhouette = stat("silhouette", "Silhouette");
  const wss = stat("wss", "WSS");
  const flags = h("div", { class: "cw-flags" });
  const chips = h("div", { class: "cw-chips" });
  const selected = h("div", { class: "cw-selected" });

  const mostClusters = () => (store.scene.isFlat ? store.scene.n : store.scene.tree.tips);

  function typeK(): void {
    const tips = mostClusters();
    const typed = input.valueAsNumber;
    const valid = Number.isInteger(typed) && typed >= 1 && typed <= tips;
    store.setStatus({ error: valid ? null : `k must be a whole number from 1 to ${formatCount(tips)}.` });
    if (valid) store.cut(typed);
    else showCut();
  }

  function showHeight(): void {
    height.element.hidden = store.scene.isFlat;
    height.show(
      store.isStraight ? store.height : Number.NaN,
      formatNumber,
      store.isStraight ? "" : "by branch",
    );
  }

  function showCut(): void {
    const { scene, scores } = store;
    const score = scores.of(store.clustering);
    const estimated = score !== null && score.scored < scene.n;
    const { table } = scores;
    input.max = String(mostClusters());
    input.disabled = !scene.payload.header.takesK || (scene.isFlat && !store.host.hasPython);
    // A k that cannot be set is a number like the others, not a box.
    [input.hidden, fixedK.hidden, fixedK.textContent] = [input.disabled, !input.disabled, String(store.k)];
    const unknown = store.host.hasPython ? undefined : Number.NaN;
    k.show(store.k, String);
    const mean = score ? (score.silhouette ?? Number.NaN) : unknown;
    silhouette.show(
      mean,
      (value) => (estimated ? "≈ " : "") + formatFixed(value),
      estimated ? "estimate" : "",
    );
    silhouette.element.dataset.estimated = String(estimated);
    silhouette.element.title = estimated
      ? `Estimated from a random sample of ${formatCount(score.scored)} rows`
      : "";
    const explained =
      score && score.totalSs > 0 ? `${Math.round(100 * (1 - score.wss / score.totalSs))}% explained` : "";
    wss.show(score?.wss ?? unknown, formatNumber, score || store.host.hasPython ? explained : "needs Python");
    wss.caption.textContent = table.wssFromDistances ? "WSS of distances" : "WSS";
    const inversions = scene.payload.tree.inversions.length;
    const { progress } = store.status;
    fill(
      flags,
      estimated &&
        !progress &&
        Object.assign(
          button("Make exact", () => store.makeExact()),
          { className: "cw-needs-python" },
        ),
      score?.tied &&
        flag("ties", "Equal distances affect this cut: another order of the rows may give other clusters."),
      inversions > 0 &&
        flag(
          counted(inversions, "inversion"),
          "Merges that lie lower than one they contain. They are ringed in the tree.",
        ),
    );
  }

  function showChips(): void {
    const { count } = store.clustering;
    const shown = Math.min(count, MOST_CHIPS);
    const rest = count > shown && h("small", {}, `and ${formatCount(count - shown)} more`);
    const noise = store.clustering.size(NOISE) > 0 && chip(store, NOISE);
    fill(chips, noise, ...Array.from({ length: shown }, (_, group) => chip(store, group)), rest);
  }

  function showSelection(): void {
    const { selection, scene } = store;
    fill(selected);
    if (!selection) return;
    const { rows, slots } = selection;
    const count = formatCount(rows ?? slots.length);
    const clear = button(`${count} selected${scene.isSample && !rows ? " in the sample" : ""} ×`, () =>
      store.select(null),
    );
    fill(selected, Object.assign(clear, { title: "Clear the selection" }));
  }

  follow(context, ["line"], showHeight);
  follow(context, ["cut", "scores"], showCut);
  showChips();
  showSelection();
  let wasWorking = false;
  store.on(
    ["status"],
    () => {
      if (wasWorking !== Boolean(store.status.progress)) showCut();
      wasWorking = Boolean(store.status.progress);
    },
    signal,
  );
  store.on(["cut"], () => beforeFrame(showChips), signal);
  store.on(["selection"], () => beforeFrame(showSelection), signal);
  const numbers = h(
    "div",
    { class: "cw-stats" },
    k.element,
    height.element,
    silhouette.element,
    wss.element,
    h("div", { class: "cw-flags" }, structureFlag(context)),
    flags,
    progressBar(context),
    selected,
  );
  const clusters = h("div", { class: "cw-clusters" }, chips, clusterEditor(context));
  return steadyUnderGestures(h("div", { class: "cw-readouts" }, numbers, clusters), signal);
}
