import { button } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { counted, formatCount } from "../../draw/format";
import { shortener } from "../../draw/names";
import type { Context } from "../../draw/plot";
import { Selection } from "../../model/selection";
import { followAnswer } from "../parts/answer";
import { typicalNames } from "../parts/rows";
import { section, subtitle } from "../parts/section";
import { excludeRows, leaveColumnOut, useColumn } from "./leaving-out";

interface Finding {
  number: number;
  topic: string;
  level: "warning" | "note" | "fine";
  text: string;
  /** Positions in the user's table, and the names of the first few. */
  rows: Int32Array;
  rowNames: string[];
  columns: number[];
  remedies: string[];
}

interface Findings {
  findings: Finding[];
  unsent: number;
  excluded: Int32Array;
  excludedNames: string[];
}

const MARKS = { warning: "!", note: "i", fine: "✓" };
const OPEN_FOR_TOPIC = 3;
const MOST_PUT_BACK = 8;
const NAME_IN_BUTTON = 145;

export function findings(context: Context): HTMLElement {
  const { store } = context;
  const tally = subtitle();
  const leftOut = h("div", { class: "cw-offers cw-left-out cw-screen" });
  const list = h("div", { class: "cw-findings", role: "region", "aria-label": "Findings", tabindex: 0 });
  const answer = followAnswer<Findings>(context, { name: "findings", follows: "scene" }, update);
  const action = (text: string, act: () => void) => button(text, act, text);
  /** Buttons that do the same to each of some names. */
  const forEachName = (verb: string, names: string[], act: (place: number) => void) => {
    const short = shortener([...names, ...typicalNames(store)], NAME_IN_BUTTON, { size: 11 });
    return names.map((name, place) => button(`${verb} ${short(name)}`, () => act(place), `${verb} ${name}`));
  };
  const rowName = (name: string) => (/^\d+$/.test(name) ? `row ${name}` : name);

  function actions(
    { number, rows, rowNames, columns, remedies }: Finding,
    { excluded }: Findings,
  ): HTMLElement {
    const leaveOut = (more: Iterable<number>) => () => excludeRows(store, [...excluded, ...more]);
    const all = store.scene.payload.header.columns;
    const names = [...columns.map((column) => all[column]), ...all.slice(0, 20)].map(({ name }) => name);
    const short = shortener(names, NAME_IN_BUTTON, { size: 11 });
    const selectable = rows.length > 0 && store.scene.payload.noun === "row" && !store.scene.isSample;
    return h(
      "div",
      { class: "cw-offers" },
      ...remedies.map((label) => action(label, () => store.configure({ number, label }, "finding"))),
      selectable && action("Select", () => store.select(Selection.ofRows(store.scene, rows, null))),
      ...forEachName("Leave out", rowNames.map(rowName), (i) => leaveOut([rows[i]])()),
      rows.length > 1 && action(`Leave out all ${formatCount(rows.length)}`, leaveOut(rows)),
      ...columns.map((column, i) => leaveColumnOut(store, column, `Leave out ${short(names[i])}`)),
    );
  }

  function topic(group: Finding[], all: Findings): HTMLElement {
    const { level, topic: name } = group[0];
    const entries = group.map((each) => h("div", {}, h("p", {}, each.text), actions(each, all)));
    const rest = entries.splice(OPEN_FOR_TOPIC);
    const more = rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), ...rest);
    return h(
      "div",
      { class: "cw-finding", "data-level": level },
      h(
        "b",
        {},
        h("i", { class: "cw-screen", role: "img", "aria-label": level }, MARKS[level]),
        name,
        context.forPrint && level === "warning" && " (warning)",
      ),

      h("div", {}, ...entries, more),
    );
  }

  function waysBack({ excluded, excludedNames }: Findings): HTMLElement[] {
    const { columns } = store.scene.payload.header;
    const unchosen = [...columns.keys()].filter((i) => columns[i].reason === "not chosen");
    const names = unchosen.slice(0, MOST_PUT_BACK).map((i) => columns[i].name);
    const without = (place: number) => excluded.filter((_, i) => i !== place);
    return [
      ...forEachName("Put back", excludedNames.slice(0, MOST_PUT_BACK).map(rowName), (place) =>
        excludeRows(store, without(place)),
      ),
      ...(excluded.length > 1
        ? [action(`Put back all rows (${formatCount(excluded.length)})`, () => excludeRows(store, []))]
        : []),
      ...forEachName("Put back", names, (place) => useColumn(store, unchosen[place], true)),
    ];
  }

  function update(): void {
    const all = answer.value;
    // The button that was pressed is about to go, and the keyboard would lose its place with it.
    if (element.isConnected && element.querySelector(":focus")) list.focus({ preventScroll: true });
    const groups = new Map<string, Finding[]>();
    for (const each of all?.findings ?? []) {
      const key = each.level + each.topic;
      groups.set(key, [...(groups.get(key) ?? []), each]);
    }
    fill(
      list,
      ...[...groups.values()].map((group) => topic(group, all as Findings)),
      all?.unsent ? h("small", {}, `And ${formatCount(all.unsent)} more of these kinds.`) : null,
    );
    const back = all ? waysBack(all) : [];
    fill(leftOut, back.length > 0 && h("b", {}, "Left out"), ...back);
    const count = (level: string) =>
      counted(all?.findings.filter((f) => f.level === level).length ?? 0, level);
    fill(tally, all && !all.unsent && `${count("warning")}, ${count("note")}`);
  }

  const element = section("findings", "Findings", [tally], leftOut, list, answer.notice);
  return element;
}
