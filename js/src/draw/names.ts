/** Users' names, shortened in what they share, so that they can still be told apart. */

import { group } from "d3-array";
import { h } from "./dom";
import { paper } from "./paper";
import { type Font, fitted, textWidth } from "./text";

export type Shortener = (name: string) => string;

const WORD = /\p{N}+|\p{Lu}+(?!\p{Ll})|\p{L}[\p{Ll}\p{Lo}\p{M}]*/gu;
const GAP = /[^\p{L}\p{N}\p{M}]*…[^\p{L}\p{N}]*/gu;
const LONGEST_WORD = 20;
const ROUNDS = 3;
const KEPT_LISTS = 200;

const known = new Map<string, Map<string, string>>();

/** The room that a layout should leave for names: on screen the most that it can afford, in a figure more. */
export function roomForNames(onScreen: number): number {
  return onScreen + paper.spare;
}

export function longestOf(names: string[], font?: Font): number {
  return names.reduce((most, name) => Math.max(most, textWidth(name, font)), 0);
}

/** Drops words, the commonest first, while the rest of a name belongs to no other. */
function withoutSharedWords(names: string[], fits: (label: string, i: number) => boolean): string[] {
  const words = names.map((name) => new Set(name.match(WORD)));
  const holders = group(
    words.flatMap((own, i) => [...own].reverse().map((word) => ({ word, i }))),
    ({ word }) => word,
  );
  const labels = [...names];
  const isLong = names.map((name, i) => !fits(name, i));
  const kept = words.map((own) => [...own]);
  for (const [word, found] of [...holders].sort((a, b) => b[1].length - a[1].length)) {
    // Names that are alike lose the same words, so that they stay alike.
    if (found.length < 2 || found.every(({ i }) => fits(labels[i], i))) continue;
    for (const { i } of found.filter(({ i }) => isLong[i])) {
      const rest = kept[i].filter((other) => other !== word);
      const couldBe = (other: number) => other !== i && rest.every((each) => words[other].has(each));
      if (!rest.length || holders.get(rest[0])?.some((other) => couldBe(other.i))) continue;
      kept[i] = rest;
      labels[i] = names[i].replace(WORD, (each) => (rest.includes(each) ? each : "…")).replace(GAP, "…");
    }
  }
  // What is left of a name may all be shared, and only the combination its own. Then each word gives a part.
  const isShared = (word: string) => (holders.get(word)?.length ?? 0) > 1;
  return labels.map((label, i) =>
    kept[i].every(isShared) ? abbreviated(label, (each) => fits(each, i)) : label,
  );
}

/** With as many letters of each word as will fit. Numbers stay whole. */
function abbreviated(label: string, fits: (label: string) => boolean): string {
  for (let most = Math.min(label.length, LONGEST_WORD); most > 0 && !fits(label); most--) {
    const cut = (word: string) =>
      /\p{N}/u.test(word) || word.length <= most + 1 ? word : `${Array.from(word).slice(0, most).join("")}…`;
    const tried = label.replace(WORD, cut).replace(GAP, "…");
    if (fits(tried)) return tried;
  }
  return label;
}

/** From as early a letter as will leave them different. */
function whereTheyDiffer(names: string[], room: number, font: Font): string[] {
  const letters = names.map((name) => Array.from(name));
  const first = letters[0].findIndex((letter, at) => letters.some((other) => other[at] !== letter));
  const from = (start: number) =>
    letters.map((own) => fitted((start ? "…" : "") + own.slice(start).join(""), room, font, 0));
  const differing = (labels: string[]) => new Set(labels).size;
  let best = from(0);
  for (let start = 1; start <= (first < 0 ? letters[0].length : first); start++) {
    const tried = from(start);
    if (differing(tried) > differing(best)) best = tried;
  }
  return best;
}

function shortenAll(names: string[], rooms: number[], font: Font): Map<string, string> {
  const rest = withoutSharedWords(names, (label, i) => textWidth(label, font) <= rooms[i]);
  const labels = rest.map((label, i) => fitted(label, rooms[i], font));
  const alikes = () => [...group(names.keys(), (i) => labels[i]).values()].filter(({ length }) => length > 1);
  // Telling some apart can make them look like others.
  for (let round = 0; round < ROUNDS; round++)
    for (const alike of alikes()) {
      const room = Math.min(...alike.map((i) => rooms[i]));
      const apart = whereTheyDiffer(
        alike.map((i) => names[i]),
        room,
        font,
      );
      for (const [place, i] of alike.entries()) labels[i] = apart[place];
    }
  return new Map(names.map((name, i) => [name, labels[i].replace(/…+/g, "…")]));
}

/** Fits each of the names that are shown together into its room. */
export function shortener(
  all: string[],
  room: number | ((name: string) => number),
  font: Font = {},
): Shortener {
  const names = [...new Set(all)];
  const rooms = names.map((name) => (typeof room === "number" ? room : room(name)));
  if (names.every((name, i) => textWidth(name, font) <= rooms[i])) return (name) => name;
  const key = JSON.stringify([names, rooms, font.size, font.bold, paper.isUp]);
  const labels = known.get(key) ?? shortenAll(names, rooms, font);
  if (known.size > KEPT_LISTS) known.clear();
  known.set(key, labels);
  return (name) => labels.get(name) ?? name;
}

/** The same as elements, which are whole under the pointer and in a figure. */
export function nameLabels(names: string[], room: number, font: Font = { size: 12 }) {
  const short = shortener(names, room, font);
  return (name: string) => h("span", { class: "cw-name", title: name }, short(name));
}
