/** Star plots: one ray a variable, from its least value to its greatest. */

import { extentOf } from "../../draw/broken-scale";
import { counted, formatNumber } from "../../draw/format";
import { longestOf, type Shortener, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import type { Target, TipLine } from "../../draw/target";
import { memo } from "../../model/memo";
import type { Column, Scene } from "../../model/scene";
import type { Selection } from "../../model/selection";
import { rowTarget } from "../parts/rows";
import { section } from "../parts/section";
import { Pager } from "./pager";
import { followProfile, remarks } from "./shared";

const MOST_RAYS = 16;
/** A ray's length at the least value, so that a star never shrinks to nothing. */
const HUB = 0.12;
const MOST_ON_PAPER = 200;
const CAPTION = 16;
const CAPTION_FONT = { size: 10 };
const KEY_FONT = { size: 9.5 };
const RAYS = "Each ray runs from the variable's least value to its greatest, far outliers apart.";

interface Cell {
  x: number;
  y: number;
  radius: number;
  width: number;
  height: number;
}

export function raysOf({ variables }: Scene): Column[] {
  return variables.filter(({ nominal, levels }) => !nominal || levels?.length === 2).slice(0, MOST_RAYS);
}

function tip({ x, y }: Cell, ray: number, rays: number, length: number): [number, number] {
  const angle = (2 * Math.PI * ray) / rays;
  return [x + length * Math.sin(angle), y - length * Math.cos(angle)];
}

function paintStar(
  painter: Painter,
  { theme }: Context,
  cell: Cell,
  rays: Column[],
  star: { value(column: Column): number; color: string; caption: string; short: Shortener },
): void {
  const at = (ray: number, share: number) => tip(cell, ray, rays.length, share * cell.radius);
  const rim = rays.map((_, ray) => at(ray, 1));
  painter.path(rim.flat(), { stroke: theme.grid, closed: true });
  painter.path(
    rim.flatMap((end) => [cell.x, cell.y, ...end, Number.NaN, Number.NaN]),
    { stroke: theme.grid },
  );
  const outline = rays.flatMap((column, ray) => {
    const [low, high] = extentOf(column).bulk;
    const share = high > low ? (star.value(column) - low) / (high - low) : 0.5;
    return at(ray, HUB + (1 - HUB) * clamp(share, 0, 1) || 0);
  });
  painter.path(outline, { fill: star.color, alpha: 0.35, closed: true });
  painter.path(outline, { stroke: star.color, width: 1.5, closed: true });
  const style = { color: theme.text, ...CAPTION_FONT, align: "center", whole: star.caption } as const;
  painter.text(star.short(star.caption), cell.x, cell.y + cell.radius + 10, style);
}

/** An empty star that names the rays. */
function paintKey(painter: Painter, { theme }: Context, cell: Cell, rays: Column[]): void {
  const places = new Map(
    rays.map(({ name }, ray) => {
      painter.path([cell.x, cell.y, ...tip(cell, ray, rays.length, cell.radius)], { stroke: theme.line });
      const [x, y] = tip(cell, ray, rays.length, cell.radius + 4);
      const [side, rise] = [x - cell.x, (y - cell.y) / cell.radius];
      const align = Math.abs(side) < 1 ? "center" : side > 0 ? "left" : "right";
      const room = cell.width / 2 - (align === "center" ? 0 : Math.abs(side) + 2);
      return [name, { x, y: y + rise * (align === "center" ? 13 : 6 * rise ** 2), align, room }] as const;
    }),
  );
  const style = { color: theme.muted, ...KEY_FONT };
  const short = shortener([...places.keys()], (name) => places.get(name)?.room ?? 0, style);
  for (const [name, { x, y, align }] of places)
    painter.text(short(name), x, y, { ...style, align, whole: name });
}

/** Cells for this many stars within an area, as large as they can be. */
function grid(left: number, width: number, height: number, count: number): Cell[] {
  const sideWith = (columns: number) =>
    Math.min(width / columns, height / Math.ceil(count / columns) - CAPTION);
  let columns = 1;
  for (let tried = 2; tried <= count; tried++) if (sideWith(tried) > sideWith(columns)) columns = tried;
  const side = Math.min(sideWith(columns), 170);
  const [across, down] = [width / columns, side + CAPTION];
  const top = (height - Math.ceil(count / columns) * down) / 2;
  return Array.from({ length: count }, (_, place) => ({
    x: left + ((place % columns) + 0.5) * across,
    y: top + Math.floor(place / columns) * down + side / 2,
    radius: Math.max(side / 2 - 4, 1),
    width: across,
    height: down,
  }));
}

function keyWidth({ width }: Plot, { store, forPrint }: Context): number {
  const names = raysOf(store.scene).map(({ name }) => name);
  return forPrint ? Math.min(2 * longestOf(names, KEY_FONT) + 100, 0.7 * width) : Math.min(width * 0.4, 210);
}

function keyCell(plot: Plot, context: Context): Cell {
  const [width, height] = [keyWidth(plot, context), plot.height];
  return {
    x: width / 2,
    y: Math.min(height / 2 - 8, 150),
    radius: Math.min(width * 0.19, 40),
    width,
    height,
  };
}

function cellAt(cells: Cell[], { x, y }: Point): number {
  return cells.findIndex(
    (cell) => Math.abs(x - cell.x) < cell.width / 2 && Math.abs(y - cell.y - 8) < cell.height / 2,
  );
}

export function clusterStars(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Star plots of clusters", [{ topics: [], paint }]);
  const answer = followProfile<{ means: (number | null)[][] }>(context, "stars", () => {
    const [drawn, all] = [raysOf(store.scene).length, store.scene.payload.variableCount];
    note.textContent = RAYS + (drawn < all ? ` ${drawn} of ${counted(all, "variable")} are drawn.` : "");
    plot.repaint();
  });
  plot.wishes = {
    width: () => keyWidth(plot, context) + 480,
    height: () => 60 + 130 * Math.ceil(store.clustering.count / 4),
  };
  const cells = () =>
    grid(
      keyWidth(plot, context),
      plot.width - keyWidth(plot, context),
      plot.height,
      answer.value?.means.length ?? 0,
    );
  const mean = (group: number, column: Column) =>
    answer.value?.means[group][store.scene.variables.indexOf(column)] ?? Number.NaN;

  function paint(painter: Painter): void {
    const { scene, clustering } = store;
    if (answer.value) paintKey(painter, context, keyCell(plot, context), raysOf(scene));
    const all = cells();
    const captions = all.map(({ width }, group) =>
      width > 60 ? clustering.title(group) : clustering.name(group),
    );
    const short = shortener(captions, all[0]?.width - 6, CAPTION_FONT);
    all.forEach((cell, group) => {
      const value = (column: Column) => mean(group, column);
      const star = { value, color: clustering.color(group), caption: captions[group], short };
      paintStar(painter, context, cell, raysOf(scene), star);
    });
  }

  plot.listen({
    hover(point) {
      const group = cellAt(cells(), point);
      if (group < 0) return null;
      const lines = raysOf(store.scene).map((column): TipLine => {
        const value = mean(group, column);
        return [column.name, column.levels?.[Math.round(value) - 1] ?? formatNumber(value)];
      });
      return { group, title: store.clustering.title(group), lines };
    },
    click: "select",
  });
  const note = remarks(RAYS);
  return section("cluster-stars", "Stars of cluster means", [], plot.element, note, answer.notice);
}

export function rowStars(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Star plots of rows", [
    { topics: ["cut", "selection"], paint },
    { topics: ["hover", "selection"], paint: paintHover },
  ]);
  const pager = new Pager(context, "row-stars", () => plot.repaint());
  const inLeafOrder = memo((scene: Scene, selection: Selection | null) =>
    selection ? selection.slots.toSorted() : Int32Array.from({ length: scene.slots }, (_, slot) => slot),
  );

  function layout() {
    // Beside the clusters' stars there is a key already.
    const left = plot.element.closest(".cw-drawer") ? 0 : keyWidth(plot, context);
    const room = Math.floor((plot.width - left) / 72) * Math.floor(plot.height / 70);
    const all = inLeafOrder(store.scene, store.selection);
    const slots = pager.show(context.forPrint ? all.subarray(0, MOST_ON_PAPER) : all, room, all.length);
    return {
      left,
      slots,
      cells: grid(
        left,
        plot.width - left,
        plot.height,
        context.forPrint ? slots.length : Math.min(all.length, room || 1),
      ),
    };
  }

  plot.wishes = {
    width: () => keyWidth(plot, context) + 6 * cellOnPaper(),
    height(width) {
      const across = Math.max(Math.floor((width - keyWidth(plot, context)) / cellOnPaper()), 1);
      return Math.max(Math.ceil(layout().slots.length / across) * (cellOnPaper() + CAPTION), 160);
    },
  };
  const cellOnPaper = () =>
    clamp(
      longestOf(
        layout().slots.map((slot) => store.scene.name(slot)),
        CAPTION_FONT,
      ) + 8,
      72,
      130,
    );

  function paint(painter: Painter): void {
    const { scene, clustering } = store;
    const { left, slots, cells } = layout();
    if (left) paintKey(painter, context, keyCell(plot, context), raysOf(scene));
    const short = shortener(
      slots.map((slot) => scene.name(slot)),
      cells[0]?.width - 6,
      CAPTION_FONT,
    );
    slots.forEach((slot, place) => {
      const [color, caption] = [clustering.color(clustering.groups[slot]), scene.name(slot)];
      paintStar(painter, context, cells[place], raysOf(scene), {
        value: ({ values }) => values[slot],
        color,
        caption,
        short,
      });
    });
  }

  function paintHover(painter: Painter): void {
    const { slots, cells } = layout();
    const cell = store.hover && !store.hover.leaves && cells[slots.indexOf(store.hover.slots[0])];
    if (cell) painter.circle(cell.x, cell.y, cell.radius + 2, { stroke: context.theme.text });
  }

  function hover(point: Point): Target | null {
    const { slots, cells } = layout();
    return rowTarget(store, slots[cellAt(cells, point)] ?? null, raysOf(store.scene));
  }

  plot.listen({ hover, click: "select" });
  const note = remarks(context.forPrint ? RAYS : "Select rows in any view to see only their stars.");
  return section("row-stars", "Stars of rows", [pager.element], plot.element, note);
}
