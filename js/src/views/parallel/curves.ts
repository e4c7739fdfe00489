/** Rows as curves on one axis, with each cluster's mean, and a band that holds its middle half. */

import { deviation, least, max, mean, min, range } from "d3-array";
import { AXIS_LEFT, paintAxes } from "../../draw/axes";
import { BrokenScale, extentOf } from "../../draw/broken-scale";
import { button, refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import type { Painter } from "../../draw/painter";
import { type Context, type Drag, follow, Plot, type Point } from "../../draw/plot";
import { clamp, Scale } from "../../draw/scale";
import { textWidth } from "../../draw/text";
import type { Grouping } from "../../model/clustering";
import { memo } from "../../model/memo";
import type { ScenePayload } from "../../model/payload";
import { decodeColumn, type Scene } from "../../model/scene";
import { Selection } from "../../model/selection";
import { groupMeans, groupQuartiles } from "../../model/summaries";
import { colorLegend, colorMenu, MOST_SUMMARISED, pinpointed, rowPainter, rowTarget } from "../parts/rows";
import { subtitle } from "../parts/section";
import { lineNear, paintBold, paintHovered, paintMeans, polylines } from "./polylines";

/** The bands, and the axis, are judged from about this many cells. */
const SAMPLED_CELLS = 150_000;
const MOST_BANDS = 12;

const seriesOf = ({ payload }: Scene) => payload.series as NonNullable<ScenePayload["series"]>;

/** The values at each stop, as they are compared. */
function curvesOf(scene: Scene) {
  let values = scene.variables.map((column) => column.values);
  if (seriesOf(scene).byShape) {
    const own = values.map((each) => each.slice());
    for (let slot = 0; slot < scene.slots; slot++) {
      const row = values.map((each) => each[slot]);
      const [middle, spread] = [mean(row) ?? 0, deviation(row) || 1];
      for (const each of own) each[slot] = (each[slot] - middle) / spread;
    }
    values = own;
  }
  const some = scene.shuffled.subarray(0, Math.max(SAMPLED_CELLS / values.length, 1000));
  const sorted = values.map((each) =>
    some.filter((slot) => !Number.isNaN(each[slot])).sort((a, b) => each[a] - each[b]),
  );
  const pooled = values.flatMap((each, i) => [
    min(each),
    max(each),
    ...Array.from(sorted[i], (slot) => each[slot]),
  ]);
  const extent = extentOf(
    decodeColumn({ name: "", origin: 0, values: Float64Array.from(pooled as number[]), levels: null }),
  );
  return { values, sorted, extent };
}

/** `other` is the button that gives each variable an axis again. */
export function curves(context: Context, other: HTMLElement | null): HTMLElement[] {
  const { store } = context;
  const plot: Plot = new Plot(context, "Curves", [
    { topics: ["cut", "selection"], paint },
    { topics: ["cut", "hover"], paint: paintPointer },
  ]);
  plot.wishes = { height: (width) => clamp(0.55 * width, 300, 420) };
  const paintRows = rowPainter(store);
  let box: number[] = [];

  const prepared = memo(curvesOf);
  const layOut = memo((scene: Scene, width: number, height: number) => {
    const { positions, labels } = seriesOf(scene);
    const { values, extent } = prepared(scene);
    const across = new Scale(positions[0], positions[positions.length - 1], AXIS_LEFT + 6, width - 34);
    const up = BrokenScale.over(extent, [height - 24, 8]);
    const xs = Array.from(positions, (position) => across.pixel(position));
    const ys = values.map((each) => each.map((value) => up.pixel(value)));
    // Every so many, and round ones if they are years.
    const widest = (max(labels, (label) => textWidth(label, { size: 10 })) ?? 0) + 10;
    const every =
      [1, 2, 3, 4, 5, 6, 10, 12, 20, 30, 50, 100].find(
        (step) => (step * across.length) / xs.length >= widest && (positions[0] < 1000 || 100 % step === 0),
      ) ?? xs.length;
    const start = Math.max(positions[0] >= 1000 ? positions.findIndex((year) => year % every === 0) : 0, 0);
    const ticks = range(start, xs.length, every).map((i) => ({ value: positions[i], label: labels[i] }));
    return { across, up, xs, ys, ticks, ...polylines(context, xs, ys, width, height) };
  });
  const layout = () => layOut(store.scene, plot.width, plot.height);
  const summaries = memo((scene: Scene, groups: Grouping["groups"], count: number) => {
    const { values, sorted } = prepared(scene);
    const means = values.map((each) => groupMeans(each, { groups, count }));
    return {
      means,
      bands:
        count > MOST_BANDS ? [] : values.map((each, i) => groupQuartiles(each, sorted[i], { groups, count })),
    };
  });

  function paint(painter: Painter): boolean {
    const { theme } = context;
    const { grouping, scene, selection } = store;
    const { across, up, xs, ticks, marks, pointsOf } = layout();
    const title = seriesOf(scene).byShape ? "z-score within each row" : "";
    paintAxes(
      painter,
      { scale: across, title: "", ticks, grid: false },
      { scale: up, title, titleAt: title ? 7 : -6 },
      theme,
    );
    const finished = paintRows(painter, marks, 0.45);
    if (grouping.count <= MOST_SUMMARISED) {
      const { means, bands } = summaries(scene, grouping.groups, grouping.count);
      const groups = range(grouping.count);
      for (const group of bands.length && !selection ? groups : []) {
        const edge = (side: number) =>
          xs.map((x, i) => [x, up.pixel(bands[i][side][group])]).filter(([, y]) => !Number.isNaN(y));
        painter.path([...edge(0), ...edge(1).reverse()].flat(), {
          fill: grouping.color(group),
          alpha: 0.25,
          closed: true,
        });
      }
      const lines = groups.map((group) => xs.flatMap((x, i) => [x, up.pixel(means[i][group])]));
      paintMeans(painter, context, lines, [up.to, up.from]);
    }
    for (const slot of pinpointed(store)) paintBold(painter, context, pointsOf, slot);
    return finished;
  }

  function paintPointer(painter: Painter): void {
    paintHovered(painter, context, layout().pointsOf);
    const [x0, y0, x1, y1] = box;
    if (box.length)
      painter.path([x0, y0, x1, y0, x1, y1, x0, y1], {
        stroke: context.theme.accent,
        dash: [4, 3],
        closed: true,
      });
  }

  const stopNear = (x: number) => least(layout().xs.keys(), (i) => Math.abs(layout().xs[i] - x)) ?? 0;

  /** A box selects the curves that pass through it. */
  function drag(from: Point): Drag {
    const update = (to: Point, settled: boolean) => {
      const [first, last] = [from.x, to.x].map(stopNear).sort((a, b) => a - b);
      const [top, bottom] = [from.y, to.y].sort((a, b) => a - b);
      const stops = layout().ys.slice(first, last + 1);
      const caught = new Selection(store.scene, (slot) =>
        stops.some((ys) => ys[slot] >= top && ys[slot] <= bottom),
      );
      store.select(settled && !caught.slots.length ? null : caught, settled);
      box = settled ? [] : [from.x, from.y, to.x, to.y];
      plot.repaint(1);
    };
    return { move: (point) => update(point, false), end: (point) => update(point, true) };
  }

  plot.listen({
    hover: (point) =>
      rowTarget(store, lineNear(store, layout().xs, layout().ys, point), [
        store.scene.variables[stopNear(point.x)],
      ]),
    click: "select",
    drag,
  });

  const [tools, legends] = [h("div", { class: "cw-tools" }), h("div", { class: "cw-legends" })];
  follow(context, ["display"], () => {
    const { series, variableCount } = store.scene.payload;
    if (!series) return;
    const isUnscaled = store.scene.setting("standardize")?.value === "none";
    const change = series.byShape
      ? { standardize_by: null }
      : { standardize_by: "rows", ...(isUnscaled && { standardize: "z" }) };
    const byShape = button("By shape", () => store.configure(change), "Cluster by shape instead of level");
    Object.assign(byShape, { ariaPressed: String(series.byShape), className: "cw-needs-python" });
    // Pearson's measure compares shapes whatever is chosen here.
    byShape.disabled = series.byShape && isUnscaled;
    const some =
      series.labels.length < variableCount ? `; ${series.labels.length} of ${variableCount} columns` : "";
    const said = context.forPrint ? subtitle(`Each cluster’s mean and middle half${some}`) : null;
    refill(tools, h("h3", {}, "Curves"), said, !context.forPrint && colorMenu(store), byShape, other);
    refill(legends, colorLegend(store));
  });
  return [tools, legends, plot.element];
}
