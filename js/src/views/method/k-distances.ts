import { AXIS_BOTTOM, AXIS_LEFT, paintAxes } from "../../draw/axes";
import { h, onKeys } from "../../draw/dom";
import { formatNumber } from "../../draw/format";
import { Oriented } from "../../draw/oriented";
import type { Painter } from "../../draw/painter";
import { type Context, type Drag, Plot, type Point } from "../../draw/plot";
import { clamp, Scale } from "../../draw/scale";
import { followAnswer } from "../parts/answer";
import { addHandle, paintCutLine } from "../parts/cut-handle";

interface Curve {
  ranks: Int32Array;
  distances: Float64Array;
  neighbours: number;
}

const KEY_STEP = 1.05;

/** Each row's distance to its k-th neighbour, in rising order. Where the method has a radius, it drags. */
export function kDistances(context: Context): HTMLElement {
  const { store, signal } = context;
  const plot: Plot = new Plot(context, "k-distances", [{ topics: [], paint }]);
  // The curve outlives the scenes that a drag of the radius makes, none of which changes it.
  let curve: Curve | null = null;
  let wanted: number | null = null;
  let dragging = false;
  const answer = followAnswer<Curve>(context, { name: "k-distances", follows: "scene" }, () => {
    curve = answer.value ?? (wanted === null ? null : curve);
    if (answer.value && !dragging && !store.status.configuring) wanted = null;
    answer.notice.hidden = curve !== null;
    plot.repaint();
  });
  const radius = () => {
    const setting = store.scene.setting("radius");
    return setting ? (wanted ?? (setting.value as number)) : null;
  };
  const heights = () =>
    new Scale(0, 1.05 * (curve?.distances.at(-1) || 1), plot.height - AXIS_BOTTOM - 8, 12);

  function paint(painter: Painter): void {
    const { theme } = context;
    const line = radius();
    handle.hidden = !curve || line === null;
    if (!curve) return;
    const { ranks, distances, neighbours } = curve;
    const [across, up] = [new Scale(0, store.scene.n, AXIS_LEFT, plot.width - 76), heights()];
    const title = `Distance to neighbour ${neighbours}`;
    paintAxes(
      painter,
      { scale: across, title: "Rows, from the most crowded to the most remote" },
      { scale: up, title },
      theme,
    );
    const points = Array.from(ranks, (rank, i) => [across.pixel(rank + 1), up.pixel(distances[i])]);
    painter.path(points.flat(), { stroke: theme.line, width: 2 });
    if (line === null) return;
    const dense = points.filter((_, i) => distances[i] <= line);
    painter.path(dense.flat(), { stroke: theme.accent, width: 2.5 });
    paintCutLine(new Oriented(painter, false), across.from, across.to, up.clamped(line), theme);
    const caption = `${Math.round((100 * dense.length) / points.length)}% of rows are dense at this radius`;
    painter.text(caption, across.from + 8, up.clamped(line) - 9, {
      color: theme.muted,
      halo: theme.background,
    });
    handle.style.transform = `translateY(${Math.round(up.clamped(line))}px)`;
    handle.ariaValueNow = String(line);
    handle.ariaValueMax = String(Math.max(up.max, line));
    pill.textContent = `r = ${formatNumber(line)}`;
  }

  function setRadius(value: number): void {
    wanted = Number(value.toPrecision(3));
    store.configure({ radius: wanted });
    plot.repaint();
  }

  const dragTo = ({ y }: Point, held: boolean) => {
    const up = heights();
    dragging = held;
    setRadius(clamp(up.value(y), up.max / 1000, up.max));
  };
  const scaleBy = (factor: number) => () => setRadius((radius() as number) * factor);
  const press = onKeys({ ArrowUp: scaleBy(KEY_STEP), ArrowDown: scaleBy(1 / KEY_STEP) });
  const drag: Drag = { move: (point) => dragTo(point, true), end: (point) => dragTo(point, false) };
  const { handle, pill } = addHandle(plot, "Radius line", press, () => drag);
  Object.assign(handle, { hidden: true, ariaValueMin: "0" }).classList.add("cw-needs-python");
  pill.style.right = "4px";
  store.on(
    ["status"],
    () => {
      if (!store.status.error || dragging) return;
      wanted = null;
      plot.repaint();
    },
    signal,
  );
  return h("div", { class: "cw-method" }, plot.element, answer.notice);
}
