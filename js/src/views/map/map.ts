/** The rows where they lie, as points or shapes in their clusters' colours. */

import { button, refill } from "../../draw/controls";
import { fill, h, onKeys } from "../../draw/dom";
import { hasCommandKey } from "../../draw/keys";
import type { Painter } from "../../draw/painter";
import { type Context, type Drag, follow, Plot, type Point } from "../../draw/plot";
import type { RowMarks } from "../../draw/row-layer";
import { clamp } from "../../draw/scale";
import { centred, Room, textWidth } from "../../draw/text";
import { memo } from "../../model/memo";
import { polygonTest } from "../../model/summaries";
import { followAnswer } from "../parts/answer";
import { namePainter } from "../parts/point-names";
import { dots, pointing } from "../parts/points";
import { colorLegend, colorMenu, pinpointed, rowPainter, rowTarget } from "../parts/rows";
import { section } from "../parts/section";
import { type Places, project, type Zoom, zoomed } from "./projection";

const WHOLE: Zoom = { scale: 1, x: 0, y: 0 };
const MOST_ZOOM = 512;
const FEW_NAMES = 60;
/** A shape smaller than this many pixels also gets a dot. */
const SPECK = 3;

function boundsOf(shape: Float64Array): number[] {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  shape.forEach((at, i) => {
    if (at < box[i % 2]) box[i % 2] = at;
    if (at > box[2 + (i % 2)]) box[2 + (i % 2)] = at;
  });
  return box;
}

export function map(context: Context): HTMLElement {
  const { store, chosen, forPrint } = context;
  const plot: Plot = new Plot(context, "Map", [
    { topics: [], paint: ifReady(paintGround) },
    { topics: ["cut", "selection"], paint: ifReady((painter, { marks }) => paintRows(painter, marks)) },
    { topics: ["selection"], paint: ifReady(paintBordersAndNames) },
    { topics: ["cut", "hover"], paint: ifReady(paintPointer) },
  ]);
  const answer = followAnswer<Places>(context, { name: "map", follows: "scene" }, update);
  const [paintRows, paintNames] = [rowPainter(store), namePainter(store)];
  const showsNames = () =>
    Boolean(chosen.labels ?? (store.scene.payload.names && store.scene.slots <= FEW_NAMES));
  let zoom = WHOLE;

  const projectedOnce = memo(project);
  const layOut = memo((places: Places, width: number, height: number, at: Zoom) => {
    const found = zoomed(projectedOnce(places, width, height), at);
    const { x, y, shapes } = found;
    const boxes = shapes.map((shape) => shape && boundsOf(shape));
    const asDots = dots(context, x, y, width, height);
    const isSpeck = (box?: number[]) => !box || Math.max(box[2] - box[0], box[3] - box[1]) < SPECK;
    const asShapes: RowMarks = {
      ...asDots,
      mostShapes: forPrint ? 5000 : 0,
      shape(painter, slot, color, alpha) {
        if (isSpeck(boxes[slot])) painter.circle(x[slot], y[slot], SPECK / 2, { fill: color, alpha });
        else painter.path(shapes[slot] as Float64Array, { fill: color, alpha: 0.85 * alpha });
      },
      trace: (density, slot) =>
        isSpeck(boxes[slot])
          ? density.dot(slot, x[slot], y[slot], SPECK / 2)
          : density.polygon(slot, shapes[slot] as Float64Array),
      ink: () => [0.85, 2],
    };
    return { ...found, boxes, marks: places.rings ? asShapes : asDots };
  });
  const layout = () => answer.value && layOut(answer.value, plot.width, plot.height, zoom);
  const pointer = pointing(context, layout, () => plot.repaint(3));
  type Layout = ReturnType<typeof layOut>;

  plot.wishes = {
    height(width) {
      const [west, south, east, north] = answer.value?.bounds ?? [0, 0, 1, 1];
      const shrink = answer.value?.isPlanar ? 1 : Math.cos(((south + north) * Math.PI) / 360);
      return width * clamp((1.1 * (north - south)) / ((east - west) * shrink) || 0, 0.45, 1.1);
    },
  };

  function ifReady(paint: (painter: Painter, found: Layout) => unknown) {
    return (painter: Painter) => {
      const found = layout();
      let finished: unknown;
      if (found)
        painter.clipped(
          { x: 0, y: 0, width: plot.width, height: plot.height },
          () => (finished = paint(painter, found)),
        );
      return finished;
    };
  }

  function paintGround(painter: Painter, { graticule, borders }: Layout): void {
    const { theme } = context;
    const room = new Room({ x: 0, y: 0, width: plot.width, height: plot.height });
    const style = { color: theme.muted, size: 9, align: "center", halo: theme.background } as const;
    for (const { points } of graticule) painter.path(points, { stroke: theme.grid });
    painter.path(borders, { stroke: theme.line, width: 0.6, alpha: 0.8 });
    // Each is named where it leaves by the foot or the left edge.
    for (const { isMeridian, label, points } of graticule) {
      const width = textWidth(label, style) + 4;
      const [side, edge] = isMeridian ? [1, plot.height - 7] : [0, width / 2];
      for (let i = 2; i < points.length; i += 2) {
        const share = (edge - points[i - 2 + side]) / (points[i + side] - points[i - 2 + side]);
        const [x, y] = [0, 1].map(
          (axis) => points[i - 2 + axis] + share * (points[i + axis] - points[i - 2 + axis]),
        );
        if (share >= 0 && share < 1 && room.take(centred(x, y, width - 1, 11)))
          painter.text(label, x, y, style);
      }
    }
  }

  function paintBordersAndNames(painter: Painter, { shapes, boxes, x, y }: Layout): void {
    const { theme } = context;
    const width = shapes.length > 500 ? 0.3 : 0.7;
    for (const shape of shapes) if (shape) painter.path(shape, { stroke: theme.background, width });
    for (const slot of pinpointed(store))
      painter.circle(x[slot], y[slot], 7, { stroke: theme.text, width: 1.5 });
    const room = new Room({ x: 0, y: 0, width: plot.width, height: plot.height - 12 });
    if (pinpointed(store).length || (showsNames() && !answer.value?.rings))
      paintNames(painter, x, y, room, theme);
    else if (showsNames())
      // A name beside its shape would pass for a neighbour's, so it stands on it or not at all.
      boxes.forEach((box, slot) => {
        const name = store.scene.name(slot);
        const size = [8.5, 7].find(
          (each) => box && textWidth(name, { size: each }) < 1.05 * (box[2] - box[0]),
        );
        if (!size || !room.take(centred(x[slot], y[slot], textWidth(name, { size }) + 2, size + 1))) return;
        painter.text(name, x[slot], y[slot], {
          color: theme.text,
          size,
          align: "center",
          halo: theme.background,
        });
      });
  }

  function paintPointer(painter: Painter, { shapes }: Layout): void {
    const slots = store.hover?.slots ?? [];
    for (const shape of slots.map((slot) => shapes[slot]))
      if (shape) painter.path(shape, { stroke: context.theme.text, width: store.hover?.leaves ? 0.8 : 1.8 });
    pointer.paint(
      painter,
      slots.filter((slot) => !shapes[slot]),
    );
  }

  function slotAt({ x, y }: Point): number | null {
    const { shapes = [], boxes = [] } = layout() ?? {};
    const slot = shapes.findIndex((shape, each) => {
      const [left, top, right, bottom] = boxes[each] ?? [];
      return shape && x >= left && x <= right && y >= top && y <= bottom && polygonTest(shape, y + 2)(x, y);
    });
    return slot < 0 ? pointer.slotNear({ x, y }) : slot;
  }

  function moveTo(scale: number, x: number, y: number): void {
    const within = (at: number, length: number) => clamp(at, length * (1 - scale), 0);
    zoom = { scale, x: within(x, plot.width), y: within(y, plot.height) };
    out.disabled = all.disabled = scale === 1;
    plot.repaint();
  }

  function zoomBy(factor: number, { x, y } = { x: plot.width / 2, y: plot.height / 2 }): void {
    const by = clamp(zoom.scale * factor, 1, MOST_ZOOM) / zoom.scale;
    moveTo(zoom.scale * by, x - by * (x - zoom.x), y - by * (y - zoom.y));
  }

  /** As along the leaves: a drag pans once zoomed in, and otherwise, or with Shift, selects. */
  function drag(from: Point, { shiftKey }: PointerEvent): Drag {
    if (zoom.scale === 1 || shiftKey) return pointer.lassoFrom(from);
    const start = zoom;
    const move = ({ x, y }: Point) => moveTo(start.scale, start.x + x - from.x, start.y + y - from.y);
    return { move, end: move };
  }

  plot.listen({ hover: (point) => rowTarget(store, slotAt(point)), click: "select", drag });
  const { element } = plot;
  element.tabIndex = 0;
  const wheel = (event: WheelEvent) => {
    if (!hasCommandKey(event) && !element.matches(":focus-within")) return;
    event.preventDefault();
    zoomBy(1.6 ** -clamp(event.deltaY * (event.deltaMode ? 0.3 : 0.01), -1, 1), plot.point(event));
  };
  element.addEventListener("wheel", wheel, { passive: false });
  const pan = (across: number, down: number) => () =>
    moveTo(zoom.scale, zoom.x - 60 * across, zoom.y - 60 * down);
  const [closer, further, whole] = [() => zoomBy(2), () => zoomBy(0.5), () => moveTo(1, 0, 0)];
  const arrows = { ArrowLeft: pan(-1, 0), ArrowRight: pan(1, 0), ArrowUp: pan(0, -1), ArrowDown: pan(0, 1) };
  element.addEventListener(
    "keydown",
    onKeys({ "+": closer, "=": closer, "-": further, "0": whole, ...arrows }),
  );

  const [out, all] = [button("−", further, "Zoom out"), button("All", whole, "Show all places")];
  const [menus, legends] = [h("span", { class: "cw-offers" }), h("div", { class: "cw-legends" })];
  const notes = h("p", { class: "cw-trust-notes" });

  function update(): void {
    const toggleNames = () => {
      chosen.labels = !showsNames();
      update();
    };
    const names = Object.assign(button("Aa", toggleNames, "Row labels"), {
      ariaPressed: String(showsNames()),
    });
    refill(menus, !forPrint && colorMenu(store), names);
    refill(legends, colorLegend(store));
    fill(notes, answer.value?.notes.join(" "));
    moveTo(zoom.scale, zoom.x, zoom.y);
  }
  follow(context, ["display"], update);
  return section(
    "map",
    "Map",
    [menus, button("+", closer, "Zoom in"), out, all],
    legends,
    element,
    notes,
    answer.notice,
  );
}
