import { refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatNumber } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, type Drag, follow, Plot, type Point } from "../../draw/plot";
import type { RowMarks } from "../../draw/row-layer";
import { clamp } from "../../draw/scale";
import type { TipLine } from "../../draw/target";
import { BADGE_SIZE, paintBadge } from "../../draw/text";
import type { Grouping } from "../../model/clustering";
import { memo } from "../../model/memo";
import type { Column } from "../../model/scene";
import { Selection } from "../../model/selection";
import type { Span } from "../../model/store";
import { groupCentres } from "../../model/summaries";
import {
  colorLegend,
  colorMenu,
  MOST_SUMMARISED,
  pinpointed,
  rowPainter,
  rowTarget,
  spread,
} from "../parts/rows";
import { Arrangement } from "./arrangement";
import { axesThatFit, layOutAxes, type ParallelAxis, paintParallelAxes, widthForAxes } from "./axes";

const GRAB = 12;
/** With one variable, each row is a stroke across its axis. */
const LONE_AXIS_REACH = 40;

/** Positions as near as possible to the wanted ones, a badge's size apart, between two ends. */
function spaced(wanted: number[], top: number, bottom: number): number[] {
  const order = [...wanted.keys()].sort((a, b) => wanted[a] - wanted[b]);
  const placed = [...wanted];
  let free = top;
  for (const i of order) {
    placed[i] = Math.max(placed[i], free);
    free = placed[i] + BADGE_SIZE;
  }
  free = bottom;
  for (const i of order.reverse()) {
    placed[i] = Math.min(placed[i], free);
    free = placed[i] - BADGE_SIZE;
  }
  return placed;
}

/** The first axis that is shown, and how many are. */
function inView({ length }: Column[], from: number, width: number): Span {
  const shown = Math.min(axesThatFit(width), length);
  return [clamp(from, 0, length - shown), shown];
}

export function parallel(context: Context, inGrid = false): HTMLElement {
  const { store } = context;
  const arrangement = new Arrangement(context, () => plot.repaint());
  const isEmpty = () => !arrangement.columns.length;
  let carried: { column: Column; x: number } | null = null;
  const brushes = new Map<Column, Span>();
  let brushed: Selection | null = null;
  const plot: Plot = new Plot(context, "Parallel coordinates", [
    { topics: ["cut", "selection"], paint },
    { topics: ["cut", "hover", "selection"], paint: paintPointer },
  ]);
  const paintRows = rowPainter(store);
  // Laying out tells the pager what is shown, which the figure's title says.
  const height = () => {
    arrangement.showPager(...inView(arrangement.columns, arrangement.first, plot.width));
    return clamp(0.5 * plot.width, 300, 420);
  };
  plot.wishes = { width: () => (inGrid ? 0 : widthForAxes(arrangement.columns)), height };

  const layOut = memo((columns: Column[], from: number, width: number, height: number) => {
    const [start, shown] = inView(columns, from, width);
    const layout = layOutAxes(columns.slice(start, start + shown), width, height);
    const { axes } = layout;
    const stops =
      axes.length > 1 ? axes : [-1, 1].map((side) => ({ ...axes[0], x: axes[0].x + side * LONE_AXIS_REACH }));
    const ys = stops.map(({ column, scale }) =>
      column.values.map((value, slot) => scale.pixel(value + spread(column, slot))),
    );
    const pointsOf = (slot: number) => stops.flatMap(({ x }, i) => [x, ys[i][slot]]);
    const marks: RowMarks = {
      width,
      height,
      mostShapes: context.forPrint ? 600 : 200,
      shape(painter, slot, stroke, alpha, rows) {
        const strength = rows < store.scene.slots ? 0.8 : clamp(2.6 / Math.sqrt(rows), 0.25, 0.7);
        painter.path(pointsOf(slot), { stroke, alpha: alpha * strength });
      },
      trace(density, slot) {
        for (let i = 1; i < stops.length; i++)
          density.line(slot, stops[i - 1].x, ys[i - 1][slot], stops[i].x, ys[i][slot]);
      },
      ink: (rows) => [clamp(4 / Math.sqrt(rows), 0.06, 0.3), Math.max(rows / 8, 8)],
    };
    arrangement.showPager(start, shown);
    return { ...layout, stops, ys, pointsOf, marks };
  });
  const layout = () => layOut(arrangement.columns, arrangement.first, plot.width, plot.height);
  const centresOf = memo((stops: ParallelAxis[], groups: Grouping["groups"], count: number) =>
    stops.map(({ column }) => groupCentres(column, { groups, count })),
  );

  function paint(painter: Painter): boolean {
    if (isEmpty()) return true;
    const { theme } = context;
    const { grouping, clustering, selection } = store;
    const found = layout();
    const { stops, top, bottom } = found;
    const finished = paintRows(painter, found.marks);
    if (grouping.count <= MOST_SUMMARISED) {
      const centres = centresOf(stops, grouping.groups, grouping.count);
      const lines = Array.from(centres[0], (_, group) =>
        stops.flatMap(({ x, scale }, i) => [x, scale.pixel(centres[i][group])]),
      );
      const width = grouping.count > 10 ? 1.75 : 2.5;
      lines.forEach((points, group) => {
        painter.path(points, {
          stroke: theme.background,
          width: width + (store.scene.slots > 200 ? 3 : 2),
          alpha: selection ? 0.2 : 0.85,
        });
        painter.path(points, { stroke: grouping.color(group), width, alpha: selection ? 0.3 : 1 });
      });
      if (grouping === clustering && grouping.count * BADGE_SIZE < bottom - top) {
        const ends = lines.map((points) => points[points.length - 1] || bottom);
        const edge = stops[stops.length - 1].x;
        spaced(ends, top, bottom).forEach((y, group) => {
          painter.path([edge, ends[group], edge + 14, y], { stroke: grouping.color(group) });
          paintBadge(painter, edge + 21, y, grouping.name(group), grouping.color(group), theme);
        });
      }
    }
    for (const slot of pinpointed(store)) paintBold(painter, slot);
    paintParallelAxes(painter, found, plot.width, theme);
    return finished;
  }

  function paintBold(painter: Painter, slot: number): void {
    const { grouping } = store;
    const points = layout().pointsOf(slot);
    painter.path(points, { stroke: context.theme.text, width: 3.5 });
    painter.path(points, { stroke: grouping.color(grouping.groups[slot]), width: 1.5 });
  }

  function paintPointer(painter: Painter): void {
    if (isEmpty()) return;
    const { theme } = context;
    const { axes, top, bottom, pointsOf } = layout();
    const { hover } = store;
    for (const slot of hover?.slots ?? []) {
      if (!hover?.leaves) paintBold(painter, slot);
      else painter.path(pointsOf(slot), { stroke: theme.text, alpha: 0.45, width: 1 / painter.ratio });
    }
    for (const { column, x, scale } of axes) {
      const brush = brushes.get(column);
      if (!brush) continue;
      const [y0, y1] = brush.map((value) => scale.clamped(value));
      painter.rect(x - 6, y0, 12, y1 - y0, theme.accent, 0.25);
      painter.path([x - 6, y0, x + 6, y0, x + 6, y1, x - 6, y1], { stroke: theme.accent, closed: true });
    }
    if (carried) {
      painter.rect(carried.x - 1, top, 2, bottom - top, theme.accent);
      painter.text(carried.column.name, carried.x, 6, {
        color: theme.accent,
        bold: true,
        align: "center",
        halo: theme.background,
      });
    }
  }

  function axisNear({ x }: Point): ParallelAxis {
    return layout().axes.reduce((best, axis) => (Math.abs(axis.x - x) < Math.abs(best.x - x) ? axis : best));
  }

  function slotNear(point: Point): number | null {
    const { stops, ys } = layout();
    const right = stops.findIndex(({ x }, i) => i > 0 && x >= point.x);
    if (right < 0 || point.x < stops[0].x) return null;
    const along = (point.x - stops[right - 1].x) / (stops[right].x - stops[right - 1].x);
    const [from, to] = [ys[right - 1], ys[right]];
    let [nearest, least]: [number | null, number] = [null, 6];
    for (let slot = 0; slot < from.length; slot++) {
      const distance = Math.abs(from[slot] + along * (to[slot] - from[slot]) - point.y);
      if (distance < least && (store.selection?.has(slot) ?? true)) [nearest, least] = [slot, distance];
    }
    return nearest;
  }

  function applyBrushes(settled: boolean): void {
    const tests = [...brushes].map(([{ values }, [low, high]]) => ({ values, low, high }));
    const passes = (slot: number) =>
      tests.every(({ values, low, high }) => values[slot] >= low && values[slot] <= high);
    brushed = tests.length ? new Selection(store.scene, passes) : null;
    store.select(brushed, settled);
  }

  /** A drag along an axis draws a brush, or slides the one that it starts in. */
  function brush({ column, scale }: ParallelAxis, from: Point): Drag {
    const grabbed = scale.value(from.y);
    const held = brushes.get(column);
    const update = (point: Point, settled: boolean) => {
      const value = scale.value(point.y);
      const sliding = held && grabbed > held[0] && grabbed < held[1];
      const ends = sliding ? held.map((end) => end + value - grabbed) : [grabbed, value];
      const [low, high] = [Math.min(...ends), Math.max(...ends)];
      brushes.set(column, [low, high]);
      applyBrushes(settled);
      const lines: TipLine[] = [
        ["From", formatNumber(low)],
        ["To", formatNumber(high)],
      ];
      if (settled) plot.leave();
      else plot.showTip(point, column.name, column.levels ? [] : lines);
    };
    return { move: (point) => update(point, false), end: (point) => update(point, true) };
  }

  /** A drag on an axis's name carries the axis to another place. */
  function carry({ column }: ParallelAxis): Drag {
    return {
      move({ x }) {
        carried = { column, x };
        plot.repaint(1);
      },
      end(point) {
        arrangement.move(column.name, axisNear(point).column.name);
        carried = null;
        plot.repaint();
      },
    };
  }

  const onNames = (point: Point) => point.y > layout().bottom + 10;
  const onAxis = (point: Point) => Math.abs(axisNear(point).x - point.x) <= GRAB;
  /** Slanted names run down and to the left of their axis. */
  const namedAxis = ({ x, y }: Point) =>
    axisNear({ x: x + (layout().slanted ? 1.2 * (y - layout().bottom - 17) : 0), y });
  plot.listen({
    hover(point) {
      if (isEmpty()) return null;
      plot.element.style.cursor = onNames(point) ? "grab" : onAxis(point) ? "crosshair" : "";
      if (onNames(point))
        return { title: namedAxis(point).column.name, lines: [["Drag to move this axis", ""]] };
      const columns = layout().axes.map(({ column }) => column);
      return rowTarget(store, slotNear(point), columns);
    },
    click(point, event) {
      if (isEmpty()) return;
      if (onAxis(point) && brushes.delete(axisNear(point).column)) applyBrushes(true);
      else store.selectRow(slotNear(point), event.shiftKey);
    },
    drag(from) {
      if (isEmpty()) return null;
      return onNames(from) ? carry(namedAxis(from)) : brush(axisNear(from), from);
    },
  });

  const tools = h("div", { class: "cw-tools" });
  const legends = h("div", { class: "cw-legends" });
  function showTools(): void {
    refill(
      tools,
      h("h3", {}, "Parallel coordinates"),
      arrangement.pager,
      !context.forPrint && colorMenu(store),
    );
    refill(legends, colorLegend(store));
  }

  follow(context, ["display"], () => arrangement.update());
  follow(context, ["display"], showTools);
  // Brushes describe the selection only until something else makes one.
  store.on(["selection"], () => store.selection === brushed || brushes.clear(), context.signal);
  return h("section", { class: "cw-view", "data-view": "parallel" }, tools, legends, plot.element);
}
