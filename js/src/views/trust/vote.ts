/** Each k's votes as a stack of the indices that chose it. */

import { CountAxis, paintTickRow } from "../../draw/axes";
import { button, checkbox, field, refill } from "../../draw/controls";
import { fill, h, onKeys } from "../../draw/dom";
import { counted } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, follow, Plot } from "../../draw/plot";
import { textWidth } from "../../draw/text";
import { inkOn } from "../../draw/theme";
import { followAnswer } from "../parts/answer";
import { numberChoice } from "../parts/choice";
import { panes, section } from "../parts/section";
import { curvesPlot, type Vote } from "./curves";
import { note } from "./shared";

const FOOT = 32;
const HEAD = 18;
const LARGEST_K = 50;
const USUAL_LARGEST_K = 15;

export function vote(context: Context): HTMLElement {
  const { store, signal } = context;
  const chosen = context.chosen as { extra?: boolean; nbclust?: boolean };
  const args = (): { largest: number | null; extra: boolean; nbclust: boolean } => ({
    largest: largest.typed(),
    extra: chosen.extra ?? false,
    nbclust: chosen.nbclust ?? store.scene.setting("convention")?.value === "r",
  });
  const plot: Plot = new Plot(context, "Votes for each number of clusters", [{ topics: ["cut"], paint }]);
  const answer = followAnswer<Vote>(context, { name: "vote", follows: "scene", args }, show);
  plot.wishes = { height: () => 260 };
  const curves = curvesPlot(context, () => answer.value);
  const verdict = h("div", { class: "cw-trust-line" });
  const notes = note();

  const structure = h("div", { class: "cw-trust-line" });
  const better = h("div", { class: "cw-trust-line" });
  const isShown = (k: number) => k === store.k && (store.isStraight || store.scene.isFlat);

  const axis = ({ first, votes }: Vote) =>
    new CountAxis(first, first + votes.length - 1, [4, plot.width - 4]);
  const voters = ({ curves }: Vote, k: number) =>
    curves.filter((curve) => curve.k === k).map(({ name }) => name);

  function paint(painter: Painter): void {
    const { theme } = context;
    const found = answer.value;
    if (!found) return;
    const ks = axis(found);
    const { scale, ticks } = ks;
    const base = plot.height - FOOT;
    const block = Math.min((base - HEAD) / Math.max(...found.votes, 1), 24);
    const width = Math.min(scale.step - Math.min(4, scale.step / 4), 96);
    const font = { size: 10, align: "center" } as const;
    const named = block >= 11 && textWidth("PseudoT2", font) < width - 2;
    for (const { value: k } of ticks) {
      const [x, names, wins] = [scale.pixel(k), voters(found, k), k === found.winner];
      if (isShown(k)) ks.shade(painter, k, [0, base + 18], theme, 0.1);
      const color = wins ? theme.accent : theme.dark ? "#464d59" : "#cdd2da";
      names.forEach((name, place) => {
        const top = base - (place + 1) * block;
        painter.rect(x - width / 2, top + 1, width, block - 1, color);
        if (named) painter.text(name, x, top + block / 2 + 0.5, { ...font, color: inkOn(color) });
      });
      const count = { color: theme.text, align: "center", bold: wins } as const;
      if (names.length) painter.text(`${names.length}`, x, base - names.length * block - 8, count);
    }
    painter.rect(scale.from, base, scale.length, 0, theme.line);
    paintTickRow(painter, scale, ticks, base + 10, theme);
    painter.text(ks.title, plot.width / 2, base + 25, { color: theme.text, align: "center" });
  }

  function showVerdict(): void {
    const winner = answer.value?.winner;
    const elsewhere = winner && !isShown(winner);
    refill(
      verdict,
      h("b", { "data-stat": "winner", "data-value": winner ?? undefined }, answer.value?.summary),
      elsewhere ? button(`Use k = ${winner}`, () => store.cut(winner)) : null,
    );
  }

  function showStructure(found: Vote | null): void {
    const { title, evidence } = found?.structure ?? {};
    fill(structure, found && h("span", {}, h("b", {}, `${title}: `), evidence));
    const use = button(`Use ${found?.better?.label}`, () => store.configure({ method: "auto" }));
    use.classList.add("cw-needs-python");
    refill(better, ...(found?.better ? [h("span", {}, found.better.reason), use] : []));
    better.hidden = !found?.better;
  }

  function show(): void {
    const found = answer.value;
    if (found) store.showVote(found.winner);
    if (found && largest.typed() === null) largest.show();
    notes.textContent = found?.notes.join(" ") ?? "";
    showStructure(found);
    showVerdict();
    plot.repaint();
    curves.repaint();
  }

  plot.listen({
    hover(point) {
      if (!answer.value) return null;
      const k = axis(answer.value).nearest(point.x);
      const names = voters(answer.value, k);
      const title = `k = ${k}: ${counted(names.length, "vote")}`;
      return { title, lines: names.length ? [[names.join(", "), ""]] : [] };
    },
    click: (point) => answer.value && store.cut(axis(answer.value).nearest(point.x)),
  });
  Object.assign(plot.element, {
    tabIndex: 0,
    role: "group",
    ariaLabel: "Votes; left and right arrows set k",
  });
  const step = (by: number) => () => store.cut(Math.max(store.k + by, 1));
  plot.element.addEventListener("keydown", onKeys({ ArrowLeft: step(-1), ArrowRight: step(1) }));
  store.on(["cut"], showVerdict, signal);

  const largest = numberChoice(context, "Largest k", {
    range: () => [2, LARGEST_K],
    usual: () => (answer.value ? axis(answer.value).last : USUAL_LARGEST_K),
    changed: () => answer.refresh(),
  });
  const option = (text: string, name: keyof typeof chosen) => {
    const element = checkbox(text, false, (on) => {
      chosen[name] = on;
      answer.refresh();
    });
    follow(context, [], () =>
      Object.assign(element.firstChild as HTMLInputElement, { checked: args()[name] }),
    );
    return element;
  };
  const tools = [
    field("Largest k", largest.element),
    option("Add Gap, Gamma, Gplus and Tau", "extra"),
    option("NbClust's definitions", "nbclust"),
  ];
  return panes(
    "vote",
    answer.notice,
    section("votes", "Vote", tools, structure, better, verdict, plot.element, notes),
    section("curves", "Indices", ["Click a point to cut there"], curves.element),
  );
}
