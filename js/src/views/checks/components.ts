import { button, checkbox, menu, refill } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { counted, formatFixed, formatPercent } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import { dataTable, type Table } from "../../draw/table";
import { rampColor, tint } from "../../draw/theme";
import { followAnswer } from "../parts/answer";
import { menuChoice } from "../parts/choice";
import { panes, section, someOf } from "../parts/section";
import { RULES, type Scree, screePlot } from "./scree";

interface Loadings {
  table: Table;
  communalities: Float64Array;
  explained: Float64Array;
  of: number;
}

const KINDS = [
  { value: "correlations", label: "Correlations" },
  { value: "loadings", label: "Eigenvectors" },
  { value: "contributions", label: "Contributions, %" },
];

/** The scree plot, which sets how many components are kept, beside what those components are made of. */
export function components(context: Context): HTMLElement {
  const { store } = context;
  const kind = menuChoice(context, "Table", { options: KINDS, changed: () => loadings.refresh() });
  const { chosen } = context;
  const rotated = () => chosen["components varimax"] === true;
  const scree = followAnswer<Scree>(context, { name: "scree", follows: "scene" }, update);
  const count = () => {
    const wanted = Math.round(Number(chosen["components kept"])) || scree.value?.retained.kaiser;
    return clamp(wanted ?? 2, 1, scree.value?.names.length ?? 1);
  };
  const rotatable = () => scree.value?.lines.kaiser !== undefined;
  const args = () => ({
    kind: rotatable() ? kind.value() : KINDS[0].value,
    count: count(),
    rotated: rotated() && rotatable(),
  });
  const loadings = followAnswer<Loadings>(context, { name: "loadings", follows: "scene", args }, showTable);
  const plot = screePlot(context, () => ({ scree: scree.value, count: count() }), keep);

  function keep(wanted: number): void {
    chosen["components kept"] = wanted;
    update();
  }

  function update(): void {
    showControls();
    plot.repaint();
    if (scree.value) loadings.refresh();
  }

  const rules = h("div", { class: "cw-offers cw-rules" });
  const [number, options] = [h("span", { class: "cw-offers" }), h("span", { class: "cw-offers" })];
  const [body, footer] = [h("div", { class: "cw-fill" }), h("div", { class: "cw-offers cw-footer" })];

  function showControls(): void {
    const { retained = {}, names = [] } = scree.value ?? {};
    const verdicts = RULES.flatMap(({ rule, label }) => {
      const kept = retained[rule];
      if (kept === undefined) return [];
      const element = button("", () => keep(kept), `${label}: ${kept} to keep`);
      fill(element, h("i", { "data-rule": rule }), `${label} `, h("b", {}, String(kept)));
      return [element];
    });
    refill(rules, ...verdicts);
    const counts = names.map((_, i) => ({ value: i + 1, label: `Keep ${i + 1}` }));
    refill(number, counts.length > 0 && menu("Components kept", counts, count(), keep));
    options.hidden = !rotatable();
  }

  function showTable(): void {
    const found = scree.value && loadings.value;
    loadings.notice.hidden ||= !scree.value;
    fill(body, found && shadedTable(found));
    const keyword = args().rotated ? "factors" : "components";
    const noun = args().rotated ? "factor" : "component";
    const offered = store.scene.setting(keyword);
    const inUse = offered?.value === count();
    const text = inUse ? "Cluster on the variables again" : `Cluster on ${counted(count(), noun)}`;
    const share = found?.explained.reduce((sum, each) => sum + each, 0) ?? 0;
    const notes = found
      ? [`${formatPercent(share)} of the variance`, someOf(found.table.index.length, found.of)]
      : [];
    fill(
      footer,
      h("small", {}, notes.filter(Boolean).join("; ")),
      found && offered && button(text, () => store.configure({ [keyword]: inUse ? null : count() })),
    );
  }

  function shadedTable({ table, communalities, explained }: Loadings): HTMLElement {
    const percent = args().kind === "contributions";
    const largest = percent ? Math.max(...(table.columns.flat() as number[])) : 1;
    const whole = {
      ...table,
      headings: [...table.headings, "Communality"],
      columns: [...table.columns, [...communalities]],
    };
    return dataTable("Loadings", whole, {
      columnHeading: (name, i) =>
        i < explained.length ? `${name} (${formatPercent(explained[i], 0)})` : name,
      decorate(cell, value, _, column) {
        const shaded = column < explained.length;
        if (typeof value !== "number" || Number.isNaN(value)) return fill(cell, "–");
        cell.textContent = formatFixed(value, percent && shaded ? 1 : 3);
        if (shaded) tint(cell, rampColor(context.theme.diverging, 0.5 + (0.4 * value) / largest));
      },
    });
  }

  options.append(
    kind.element,
    checkbox("Varimax", rotated(), (on) => {
      chosen["components varimax"] = on;
      loadings.refresh();
    }),
  );
  showControls();
  loadings.notice.hidden = true;
  context.look.addEventListener("change", showTable, { signal: context.signal });
  return panes(
    "components",
    scree.notice,
    section("scree", "Scree plot", [number], rules, plot.element),
    section("loadings", "Loadings", [options], body, footer, loadings.notice),
  );
}
