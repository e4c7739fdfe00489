/** Pointing at rows that are points: the nearest one, a lasso around several, and their marks. */

import type { Painter } from "../../draw/painter";
import type { Context, Drag, Point } from "../../draw/plot";
import type { RowMarks } from "../../draw/row-layer";
import { Selection } from "../../model/selection";
import { polygonTest } from "../../model/summaries";

const REACH = 12;
const NOWHERE = { x: [], y: [] };

/** `placed` gives each slot's pixels. `moved` is called as the lasso grows. */
export function pointing(
  context: Context,
  placed: () => { x: Float64Array; y: Float64Array } | null,
  moved: () => void,
) {
  const { store } = context;
  let lasso: number[] = [];

  function extendLasso(point: Point, settled: boolean): void {
    const { x, y } = placed() ?? NOWHERE;
    lasso.push(point.x, point.y);
    const inside = polygonTest(lasso);
    const caught = new Selection(store.scene, (slot) => inside(x[slot], y[slot]));
    store.select(settled && !caught.slots.length ? null : caught, settled);
    if (settled) lasso = [];
    moved();
  }

  return {
    slotNear(point: Point): number | null {
      const { x, y } = placed() ?? NOWHERE;
      let [nearest, least]: [number | null, number] = [null, REACH ** 2];
      for (let slot = 0; slot < x.length; slot++) {
        const distance = (x[slot] - point.x) ** 2 + (y[slot] - point.y) ** 2;
        if (distance < least) [nearest, least] = [slot, distance];
      }
      return nearest;
    },
    lassoFrom(from: Point): Drag {
      lasso = [from.x, from.y];
      return { move: (point) => extendLasso(point, false), end: (point) => extendLasso(point, true) };
    },
    /** The lasso, and of the hovered rows those that are given. */
    paint(painter: Painter, slots = store.hover?.slots ?? []): void {
      const { theme } = context;
      const { x, y } = placed() ?? NOWHERE;
      const { grouping, hover } = store;
      for (const slot of slots) {
        const style = {
          fill: grouping.color(grouping.groups[slot]),
          stroke: theme.text,
          width: hover?.leaves ? 1 : 1.8,
        };
        painter.circle(x[slot], y[slot], hover?.leaves ? 3.5 : 5.5, style);
      }
      painter.path(lasso, { fill: theme.accent, alpha: 0.08, closed: true });
      painter.path(lasso, { stroke: theme.accent, dash: [4, 3], closed: true });
    },
  };
}

/** The radius of a dot among so many. */
const dotRadius = (rows: number) => Math.max(1, Math.min(7.5 / rows ** 0.2, 4));

/** How rows are drawn as dots at these pixels. */
export function dots(
  { forPrint }: Context,
  x: Float64Array,
  y: Float64Array,
  width: number,
  height: number,
): RowMarks {
  const radius = Math.max(dotRadius(x.length), x.length > 500 ? 1.3 : 2);
  return {
    width,
    height,
    mostShapes: forPrint ? 5000 : 500,
    shape: (painter, slot, fill, alpha) =>
      painter.circle(x[slot], y[slot], radius, { fill, alpha: 0.88 * alpha }),
    trace: (density, slot, rows) => density.dot(slot, x[slot], y[slot], dotRadius(rows)),
    ink: (rows) => [rows > 10_000 ? 0.4 : 0.65, Math.max(rows / 1000, 4)],
  };
}
