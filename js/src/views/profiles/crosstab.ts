import { AXIS_BOTTOM, AXIS_LEFT, paintAxes } from "../../draw/axes";
import { menu, refill } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatMean, formatShare } from "../../draw/format";
import { roomForNames, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { type Context, Plot } from "../../draw/plot";
import { areaOf, Scale } from "../../draw/scale";
import { dataTable, type Table } from "../../draw/table";
import type { TipLine } from "../../draw/target";
import { BADGE_SIZE, centred, paintBadge, paintBeside, Room } from "../../draw/text";
import { tint } from "../../draw/theme";
import { menuChoice } from "../parts/choice";
import { clusterLabel } from "../parts/clusters";
import { section } from "../parts/section";
import { diverging, followProfile, remarks, selectsRows } from "./shared";

type Cells = "counts" | "shares" | "expected" | "residuals";
type Coordinates = (number | null)[][];

interface Crosstab {
  by: string;
  choices: string[];
  /** Categories by clusters. */
  tables: Record<Cells, Table>;
  notes: string[];
  clusters: Coordinates;
  categories: Coordinates;
  inertia: number[];
}

const CELLS: { value: Cells; label: string }[] = [
  { value: "counts", label: "Counts" },
  { value: "shares", label: "Shares of the cluster" },
  { value: "expected", label: "Expected counts" },
  { value: "residuals", label: "Adjusted residuals" },
];
/** Smaller residuals are not shaded. */
const NOTABLE = 2;

/** Clusters against an annotation: the table, its test and its correspondence map. */
export function crosstab(context: Context): HTMLElement {
  const { store, signal } = context;
  const plot: Plot = new Plot(context, "Correspondence map", [{ topics: [], paint }]);
  const [tools, body] = [h("span", { class: "cw-profile-menus" }), h("div", { class: "cw-profile-body" })];
  // Python takes its first column for as long as the scene lacks the chosen one.
  const { chosen } = context;
  const by = () => (typeof chosen["crosstab by"] === "string" ? chosen["crosstab by"] : null);
  const cells = menuChoice(context, "Cells", { options: CELLS, changed: show });
  const answer = followProfile<Crosstab>(context, "crosstab", show, () => ({ by: by() }));

  function show(): void {
    plot.repaint();
    const { value } = answer;
    if (!value) return void fill(body);
    const { tables, choices } = value;
    const strongest = Math.max(6, ...tables.residuals.columns.flat().map((cell) => Math.abs(Number(cell))));
    const table = dataTable(
      `Clusters by ${value.by}`,
      { ...tables[cells.value()], corner: value.by },
      {
        columnHeading: (_, group) => clusterLabel(store, group),
        decorate(cell, number, category, group) {
          fill(cell, formatMean(number as number | null, cells.value() === "shares"));
          const residual = Number(tables.residuals.columns[group][category]);
          const shade = Math.sign(residual) * (0.15 + (0.45 * Math.abs(residual)) / strongest);
          if (Math.abs(residual) >= NOTABLE) tint(cell, diverging(context.theme, shade));
          if (!tables.counts.columns[group][category]) return;
          const label = `${tables.counts.index[category]} in ${store.clustering.title(group)}`;
          selectsRows(store, cell, label, "crosstab_rows", { by: value.by, cluster: group + 1, category });
        },
      },
    );
    fill(body, table, remarks(...value.notes, "Red cells hold clearly more than expected, blue ones fewer."));
    const columns = choices.map((name) => ({ value: name, label: name }));
    const against = menu("Against", columns, value.by, (name) => {
      chosen["crosstab by"] = name;
      answer.refresh();
    });
    refill(tools, against, cells.element);
  }

  /** Both axes have the same scale. With one dimension, each point gets a line of its own. */
  function layout({ clusters, categories, inertia }: Crosstab) {
    const flat = inertia.length < 2;
    const all = [...clusters, ...categories]
      .flatMap(([x, y], place) => (x === null ? [] : [{ place, x, y: y ?? 0 }]))
      .sort((a, b) => a.x - b.x)
      .map((point, rank) => (flat ? { ...point, y: rank } : point));
    const [xs, ys] = [all.map(({ x }) => x), all.map(({ y }) => y)].map((values) => {
      const [min, max] = [Math.min(...values), Math.max(...values)];
      return { middle: (min + max) / 2, span: max - min };
    });
    const [left, right, bottom, top] = [flat ? 12 : AXIS_LEFT, plot.width - 8, plot.height - AXIS_BOTTOM, 6];
    const unit = Math.max(xs.span / (right - left - 70), flat ? 0 : ys.span / (bottom - top - 44));
    const [dx, dy] = [(unit * (right - left)) / 2, flat ? ys.span / 2 + 1 : (unit * (bottom - top)) / 2];
    const across = new Scale(xs.middle - dx, xs.middle + dx, left, right);
    const up = new Scale(ys.middle - dy, ys.middle + dy, bottom, top);
    const pixels = (first: number, count: number) =>
      all
        .map(({ place, x, y }) => ({ index: place - first, x: across.pixel(x), y: up.pixel(y) }))
        .filter(({ index }) => index >= 0 && index < count);
    const k = clusters.length;
    return { flat, across, up, clusters: pixels(0, k), categories: pixels(k, categories.length) };
  }

  function paint(painter: Painter): void {
    const { value } = answer;
    if (!value?.inertia.length) return;
    const { theme } = context;
    const { flat, across, up, clusters, categories } = layout(value);
    const title = (axis: number) =>
      `Dimension ${axis + 1} (${formatShare(value.inertia[axis])} of the inertia)`;
    const y = flat ? { scale: up, title: "", ticks: [] } : { scale: up, title: title(1) };
    paintAxes(painter, { scale: across, title: title(0) }, y, theme);
    painter.rect(across.pixel(0), up.to, 0, up.length, theme.line);
    if (!flat) painter.rect(across.from, up.pixel(0), across.length, 0, theme.line);
    const room = new Room(areaOf(across, up));
    for (const { x, y } of categories) {
      painter.circle(x, y, 3, { fill: theme.text });
      room.reserve(centred(x, y, 6, 6));
    }
    for (const { index, x, y } of clusters) {
      paintBadge(painter, x, y, store.clustering.name(index), store.clustering.color(index), theme);
      room.reserve(centred(x, y, BADGE_SIZE, BADGE_SIZE));
    }
    const style = { color: theme.text, align: "center", halo: theme.background } as const;
    // A bare code would pass for a cluster's number.
    const names = value.tables.counts.index.map((name) =>
      /^\d+$/.test(name) ? `${value.by} ${name}` : name,
    );
    const short = shortener(names, roomForNames(110));
    for (const { index, x, y } of categories)
      paintBeside(painter, room, short(names[index]), { x, y }, { ...style, whole: names[index] }, 0);
  }

  plot.listen({
    hover(point) {
      const { value } = answer;
      if (!value?.inertia.length) return null;
      const { clusters, categories } = layout(value);
      const near = ({ x, y }: { x: number; y: number }) => Math.hypot(x - point.x, y - point.y) < 10;
      const [cluster, category] = [clusters.find(near), categories.find(near)];
      const { index, columns } = value.tables.shares;
      const share = (group: number, row: number) => formatMean(columns[group][row] as number | null, true);
      if (cluster) {
        const lines = index.map((name, row): TipLine => [name, share(cluster.index, row)]);
        return {
          group: cluster.index,
          title: store.clustering.title(cluster.index),
          lines: lines.slice(0, 12),
        };
      }
      if (!category) return null;
      const lines = columns.map(
        (_, group): TipLine => [`Of ${store.clustering.title(group)}`, share(group, category.index)],
      );
      return { title: index[category.index], lines: lines.slice(0, 12) };
    },
  });
  context.look.addEventListener("change", show, { signal });
  const both = h("div", { class: "cw-profile-pair" }, body, plot.element);
  return section("crosstab", "Cross-table and correspondence map", [tools], both, answer.notice);
}
