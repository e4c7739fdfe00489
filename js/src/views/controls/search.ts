import { button } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { memo } from "../../model/memo";
import type { Scene } from "../../model/scene";
import { Selection } from "../../model/selection";
import { clusterDisc } from "../parts/clusters";

const LISTED = 8;
/** A tree with more leaves than this is zoomed in, so that the found row's name shows. */
const NAMED_LEAVES = 60;

/** Case and accents do not count. */
const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Finds rows by name. Enter takes the best match; choosing one selects it and brings it into view. */
export function search({ store }: Context): HTMLElement {
  const namesOf = memo((scene: Scene) => Array.from(scene.payload.ids, (_, slot) => plain(scene.name(slot))));
  const results = h("div", { class: "cw-panel cw-results", hidden: true });

  function matches(): number[] {
    const [names, wanted] = [namesOf(store.scene), plain(input.value.trim())];
    const ranks: number[][] = [[], [], []];
    names.forEach((name, slot) => {
      if (wanted && name.includes(wanted))
        ranks[name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2].push(slot);
    });
    return ranks.flat();
  }

  function choose(slots: number[]): void {
    const { scene } = store;
    const chosen = new Set(slots);
    store.select(new Selection(scene, (slot) => chosen.has(slot)));
    const centre = scene.position(slots[0]);
    if (slots.length === 1 && scene.n > NAMED_LEAVES) store.view(centre - 15, centre + 16);
    else store.view(0, scene.n);
    input.focus();
    results.hidden = true;
  }

  function showResults(): void {
    const { scene, clustering } = store;
    const found = matches();
    const entries = found.slice(0, LISTED).map((slot) => {
      const entry = button(scene.name(slot), () => choose([slot]));
      entry.prepend(clusterDisc(clustering, clustering.groups[slot]));
      return entry;
    });
    const all = found.length > 1 && button(`Select all ${formatCount(found.length)}`, () => choose(found));
    const none =
      !found.length && h("small", {}, scene.isSample ? "Not in the sample that is drawn" : "No such name");
    fill(results, ...entries, all, none);
    results.hidden = !input.value.trim();
  }

  const label = `Find a ${store.scene.payload.noun}`;
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: showResults });
  const onkeydown = (event: KeyboardEvent) => {
    const stops = [input, ...results.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(event.target as HTMLInputElement) + step]?.focus();
    }
    if (event.key === "Escape") results.hidden = true;
    if (event.key === "Enter" && event.target === input && matches().length) choose(matches().slice(0, 1));
  };
  const onfocusout = (event: FocusEvent) => {
    if (!element.contains(event.relatedTarget as Node | null)) results.hidden = true;
  };
  // Safari does not focus a clicked button, so the field would blur and close the list first.
  results.addEventListener("mousedown", (event) => event.preventDefault());
  const element = h("div", { class: "cw-dropdown cw-search", onkeydown, onfocusout }, input, results);
  return element;
}
