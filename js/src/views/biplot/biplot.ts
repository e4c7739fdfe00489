import { paintAxes, ticksOf } from "../../draw/axes";
import { button, menu, refill } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { askForColumn } from "../../draw/finder";
import type { Painter } from "../../draw/painter";
import { type Context, follow, Plot } from "../../draw/plot";
import { areaOf } from "../../draw/scale";
import { BADGE_SIZE, centred, paintBadge, Room } from "../../draw/text";
import { memo } from "../../model/memo";
import type { Column } from "../../model/scene";
import { groupMeans } from "../../model/summaries";
import { menuChoice } from "../parts/choice";
import { FEW_NAMES, namePainter } from "../parts/point-names";
import { dots, pointing } from "../parts/points";
import {
  colorLegend,
  colorMenu,
  MOST_SUMMARISED,
  pinpointed,
  rowPainter,
  rowTarget,
  spread,
} from "../parts/rows";
import { paintArrows } from "./arrows";
import { BiplotAxes } from "./axes";
import { Iterations } from "./iterations";
import { OUTLINES, outlinePainter } from "./marks";
import { scalesFor } from "./scales";

/** With more columns than this, a menu also offers to find one by name. */
const MANY_COLUMNS = 30;
const FIND = { value: null, label: "Find a column…" };

export function biplot(context: Context): HTMLElement {
  const { store, chosen } = context;
  const axes = new BiplotAxes(context, update);
  const showsNames = () => Boolean(chosen.labels ?? store.scene.slots <= FEW_NAMES);
  const outlines = menuChoice(context, "Outlines", { options: OUTLINES, changed: () => plot.repaint() });
  const pointer = pointing(
    context,
    () => layout(),
    () => plot.repaint(1),
  );
  const plot: Plot = new Plot(context, "Biplot", [
    { topics: ["cut", "selection"], paint },
    { topics: ["cut", "hover"], paint: pointer.paint },
  ]);
  const iterations = new Iterations(context, () => plot.repaint());
  const paintRows = rowPainter(iterations.store);
  const paintOutlines = outlinePainter(iterations.store);
  const paintNames = namePainter(store);

  const layOut = memo((xColumn: Column, yColumn: Column, width: number, height: number) => {
    const { components } = axes;
    const { scales, slanted } = scalesFor(
      [xColumn, yColumn],
      width,
      height,
      components !== null || axes.showsUmap,
    );
    const [x, y] = [xColumn, yColumn].map((column, i) =>
      column.values.map((value, slot) => scales[i].pixel(value + spread(column, slot, i))),
    );
    const marks = dots(context, x, y, width, height);
    return { columns: [xColumn, yColumn], components, scales, slanted, x, y, marks };
  });
  const layout = () => {
    const { columns } = axes;
    return columns && layOut(...columns, plot.width, plot.height);
  };

  function paint(painter: Painter): boolean {
    const { theme } = context;
    const { scene, clustering, grouping } = iterations.store;
    const placed = layout();
    if (!placed) return true;
    const { columns, components, scales, slanted, x, y, marks } = placed;
    const [xAxis, yAxis] = columns.map((column, i) => ({
      scale: scales[i],
      title: axes.title(i, column),
      ticks: column.levels ? ticksOf(scales[i].bulk, 0, column.levels) : undefined,
      slanted,
    }));
    paintAxes(painter, xAxis, yAxis, theme);
    const area = areaOf(...scales);
    // When the rows show an annotation, the clusters stay as neutral outlines to compare it with.
    const colorOf = (group: number) => (grouping === clustering ? clustering.color(group) : theme.muted);
    painter.clipped(area, () => paintOutlines(painter, outlines.value(), placed, colorOf));
    const finished = paintRows(painter, marks);

    const room = new Room(area);
    const found = pinpointed(store).filter((slot) => !Number.isNaN(x[slot] + y[slot]));
    for (const slot of found) {
      if (found.length === 1) {
        painter.rect(area.x, y[slot] - 0.5, area.width, 1, theme.text, 0.7);
        painter.rect(x[slot] - 0.5, area.y, 1, area.height, theme.text, 0.7);
      }
      painter.circle(x[slot], y[slot], 8, { fill: theme.background, stroke: theme.text, width: 1.5 });
      painter.circle(x[slot], y[slot], 4.5, { fill: grouping.color(grouping.groups[slot]) });
      room.reserve(centred(x[slot], y[slot], 17, 17));
    }
    if (showsNames() && scene.slots <= FEW_NAMES)
      for (const slot of scene.shuffled) room.reserve(centred(x[slot], y[slot], 5, 5));
    const summarised = clustering.count <= MOST_SUMMARISED;
    const [meanX, meanY] = [x, y].map((values) => (summarised ? groupMeans(values, clustering) : []));
    const badges = Array.from(meanX, (at, group) => {
      const free = clustering.size(group) > 1 && room.take(centred(at, meanY[group], BADGE_SIZE, BADGE_SIZE));
      return free ? [at, meanY[group]] : room.beside(at, meanY[group], BADGE_SIZE, BADGE_SIZE, 4, -0.8);
    });
    // An embedding's dimensions mean nothing by themselves.
    if (components && !scene.payload.hasTexts)
      paintArrows(painter, scene, components, [scales[0].bulk, scales[1].bulk], room, theme);
    if (showsNames() || found.length) paintNames(painter, x, y, room, theme);
    if (iterations.paint(painter, columns, scales)) return finished;
    badges.forEach((at, group) => {
      if (at) paintBadge(painter, at[0], at[1], clustering.name(group), colorOf(group), theme);
    });
    return finished;
  }

  plot.listen({
    hover: (point) => rowTarget(store, pointer.slotNear(point)),
    click: "select",
    drag: pointer.lassoFrom,
  });

  const tools = h("div", { class: "cw-tools" });
  const legends = h("div", { class: "cw-legends" });
  const busy = h("div", { class: "cw-notice", role: "status" });

  function axisMenu(label: string, axis: number): HTMLElement {
    const { options, wanted, columnNames } = axes;
    const all = columnNames.length > MANY_COLUMNS ? [FIND, ...options] : options;
    const element = menu(label, all, wanted[axis], (choice) => {
      if (choice) return axes.choose(axis, choice);
      element.selectedIndex = selectedIndex;
      askForColumn(element, columnNames, (name) => axes.choose(axis, axes.choiceOf(name)));
    });
    const { selectedIndex } = element;
    element.title = `${label}: ${all[selectedIndex]?.label ?? ""}`;
    return element;
  }

  function update(): void {
    const title = store.scene.payload.components.prefix === "PC" ? "Biplot" : "Scatter";
    busy.hidden = axes.columns !== null;
    fill(
      busy,
      !busy.hidden && h("progress", { "aria-label": "Working" }),
      !busy.hidden && (axes.showsUmap ? "Working out UMAP…" : "Working…"),
    );
    const toggleNames = () => {
      chosen.labels = !showsNames();
      update();
    };
    const names = button("Aa", toggleNames, "Row labels");
    names.ariaPressed = String(showsNames());
    refill(
      tools,
      h("h3", {}, axes.showsUmap ? "UMAP" : title),
      ...(context.forPrint
        ? []
        : [...["Horizontal axis", "Vertical axis"].map(axisMenu), outlines.element, colorMenu(store), names]),
    );
    refill(legends, colorLegend(store));
    plot.repaint();
  }
  follow(context, ["display"], update);
  return h(
    "section",
    { class: "cw-view", "data-view": "biplot" },
    tools,
    legends,
    plot.element,
    iterations.element,
    busy,
  );
}
