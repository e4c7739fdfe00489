import { refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatNumber } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, type Drag, follow, Plot, type Point } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import type { TipLine } from "../../draw/target";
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
import { lineNear, paintBold, paintHovered, paintMeans, polylines } from "./polylines";

const GRAB = 12;
/** With one variable, each row is a stroke across its axis. */
const LONE_AXIS_REACH = 40;

/** The first axis that is shown, and how many are. */
function inView({ length }: Column[], from: number, width: number): Span {
  const shown = Math.min(axesThatFit(width), length);
  return [clamp(from, 0, length - shown), shown];
}

/** `other` is the button that turns the axes into curves. */
export function parallel(context: Context, other: HTMLElement | null, inGrid: boolean): HTMLElement[] {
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
    const xs = stops.map(({ x }) => x);
    const { pointsOf, marks } = polylines(context, xs, ys, width, height);
    arrangement.showPager(start, shown);
    return { ...layout, stops, xs, ys, pointsOf, marks };
  });
  const layout = () => layOut(arrangement.columns, arrangement.first, plot.width, plot.height);
  const centresOf = memo((stops: ParallelAxis[], groups: Grouping["groups"], count: number) =>
    stops.map(({ column }) => groupCentres(column, { groups, count })),
  );

  function paint(painter: Painter): boolean {
    if (isEmpty()) return true;
    const { theme } = context;
    const { grouping } = store;
    const found = layout();
    const { stops, top, bottom } = found;
    const finished = paintRows(painter, found.marks);
    if (grouping.count <= MOST_SUMMARISED) {
      const centres = centresOf(stops, grouping.groups, grouping.count);
      const lines = Array.from(centres[0], (_, group) =>
        stops.flatMap(({ x, scale }, i) => [x, scale.pixel(centres[i][group])]),
      );
      paintMeans(painter, context, lines, [top, bottom]);
    }
    for (const slot of pinpointed(store)) paintBold(painter, context, found.pointsOf, slot);
    paintParallelAxes(painter, found, plot.width, theme);
    return finished;
  }

  function paintPointer(painter: Painter): void {
    if (isEmpty()) return;
    const { theme } = context;
    const { axes, top, bottom, pointsOf } = layout();
    paintHovered(painter, context, pointsOf);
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

  const slotNear = (point: Point) => lineNear(store, layout().xs, layout().ys, point);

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
      other,
    );
    refill(legends, colorLegend(store));
  }

  follow(context, ["display"], () => arrangement.update());
  follow(context, ["display"], showTools);
  // Brushes describe the selection only until something else makes one.
  store.on(["selection"], () => store.selection === brushed || brushes.clear(), context.signal);
  return [tools, legends, plot.element];
}
