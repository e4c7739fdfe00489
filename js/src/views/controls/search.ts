import { button } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { LISTED, matching, nameButtons, plain, searchField, steer } from "../../draw/finder";
import { formatCount } from "../../draw/format";
import { nameLabels } from "../../draw/names";
import type { Context } from "../../draw/plot";
import { newLane } from "../../model/host";
import { memo } from "../../model/memo";
import type { Scene } from "../../model/scene";
import { Selection } from "../../model/selection";
import { clusterDisc } from "../parts/clusters";
import { typicalNames } from "../parts/rows";

/** Rows that the browser does not hold: those that are left out, and those outside a sample. */
interface Absent {
  rows: { name: string; reason: string }[];
  count: number;
}

/** A tree with more leaves than this is zoomed in, so that the found row's name shows. */
const NAMED_LEAVES = 60;
const SETTLE_MS = 150;

/** Finds rows by name. Enter takes the best match; choosing one selects it and brings it into view. */
export function search({ store, signal }: Context): HTMLElement {
  const namesOf = memo((scene: Scene) => Array.from(scene.payload.ids, (_, slot) => plain(scene.name(slot))));
  const results = h("div", { class: "cw-panel cw-results", hidden: true });
  const lane = newLane("search");
  let timer: ReturnType<typeof setTimeout> | undefined;

  function close(): void {
    if (results.matches(":focus-within")) input.focus();
    results.hidden = true;
  }

  function choose(slots: number[]): void {
    const { scene } = store;
    const chosen = new Set(slots);
    store.select(new Selection(scene, (slot) => chosen.has(slot)));
    const centre = scene.position(slots[0]);
    if (slots.length === 1 && scene.n > NAMED_LEAVES) store.view(centre - 15, centre + 16);
    else store.view(0, scene.n);
    close();
  }

  async function explainAbsent(element: HTMLElement, text: string, otherwise: string): Promise<void> {
    const absent = await store.request<Absent>("absent rows", { text }, lane);
    const { rows = [], count = 0 } = absent ?? {};
    const label = nameLabels(
      rows.map(({ name }) => name),
      300,
    );
    const remark = count > rows.length ? `and ${formatCount(count - rows.length)} more` : !count && otherwise;
    fill(
      element,
      ...rows.map(({ name, reason }) => h("div", {}, label(name), h("small", {}, reason))),
      remark && h("small", {}, remark),
    );
  }

  function showResults(): void {
    const { scene, clustering, host } = store;
    clearTimeout(timer);
    const text = input.value.trim();
    results.hidden = !text;
    if (!text) return;
    // Rows that merely resemble one that is left out would pass for it.
    const isLeftOut = scene.payload.header.rows.some(({ names }) =>
      names.some((name) => plain(name) === plain(text)),
    );
    const found = isLeftOut && !namesOf(scene).includes(plain(text)) ? [] : matching(namesOf(scene), text);
    const listed = found.slice(0, LISTED);
    const entries = nameButtons(
      listed.map((slot) => scene.name(slot)),
      (place) => choose([listed[place]]),
      typicalNames(store),
    );
    for (const [place, entry] of entries.entries())
      entry.prepend(clusterDisc(clustering, clustering.groups[listed[place]]));
    const all = found.length > 1 && button(`Select all ${formatCount(found.length)}`, () => choose(found));
    const asks = host.hasPython && (scene.isSample || scene.payload.header.leftOut);
    const none = scene.isSample && !asks ? "Not in the sample that is drawn" : "No such name";
    const absent = h(
      "div",
      { class: "cw-absent", role: "status" },
      !found.length && h("small", {}, asks ? "Looking…" : none),
    );
    fill(results, ...entries, all, absent);
    if (asks) timer = setTimeout(() => explainAbsent(absent, text, found.length ? "" : none), SETTLE_MS);
  }

  const input = searchField(`Find a ${store.scene.payload.noun}`, showResults);
  const onfocusout = (event: FocusEvent) => {
    if (!element.contains(event.relatedTarget as Node | null)) results.hidden = true;
  };
  const element = h("div", { class: "cw-dropdown cw-search", onfocusout }, input, results);
  input.addEventListener("keydown", ({ key }) => {
    if (results.hidden && (key === "Enter" || key === "ArrowDown")) showResults();
  });
  steer(element, input, results, close);
  store.on(["cut"], () => results.hidden || showResults(), signal);
  return element;
}
