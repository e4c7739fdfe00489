import { paintBreaks, ticksOf } from "../../draw/axes";
import { type BoxSummary, boxExtent, describeBox, outlierAt, paintBox } from "../../draw/box-plot";
import { BrokenScale, mostFar } from "../../draw/broken-scale";
import { longestOf, roomForNames, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { clamp, Scale } from "../../draw/scale";
import type { Target } from "../../draw/target";
import { fitted, textWidth } from "../../draw/text";
import { rowTarget } from "../parts/rows";
import { section } from "../parts/section";
import { Pager } from "./pager";
import { chosenVariables, followProfile } from "./shared";

interface Panel {
  name: string;
  boxes: (BoxSummary | null)[];
}

const TICKS = 38;

const namesOf = (panels: Panel[]) => panels.map(({ name }) => name);

/** One small chart a variable, with a box for each cluster. */
export function boxes(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Box plots by cluster", [{ topics: [], paint }]);
  const pager = new Pager(context, "cluster-boxes", () => plot.repaint());
  const answer = followProfile<{ panels: Panel[]; total: number }>(
    context,
    "boxes",
    () => plot.repaint(),
    chosenVariables(context),
  );

  function mostAcross(): number {
    const names = context.forPrint ? longestOf(namesOf(answer.value?.panels ?? [])) : 0;
    return Math.max(Math.floor(plot.width / (TICKS + Math.max(15 * store.clustering.count, 80, names))), 1);
  }
  const heightAt = (each: number) => () =>
    each * Math.ceil(pager.show(answer.value?.panels ?? [], 0, answer.value?.total).length / mostAcross());
  plot.wishes = { least: heightAt(100), height: heightAt(170) };

  function layout() {
    const all = answer.value?.panels ?? [];
    const [k, most] = [all[0]?.boxes.length ?? 1, mostAcross()];
    const fitting = context.forPrint ? Infinity : Math.max(Math.floor(plot.height / 140), 1);
    const rows = clamp(Math.ceil(all.length / most), 1, fitting);
    const columns = Math.min(most, Math.ceil(all.length / rows));
    const [width, height] = [
      Math.min(plot.width / columns, TICKS + roomForNames(90 * k)),
      plot.height / rows,
    ];
    const few = mostFar(store.scene.n);
    return pager.show(all, columns * rows, answer.value?.total).map((panel, place) => {
      const [x, y] = [(place % columns) * width, Math.floor(place / columns) * height];
      const among = (isFew: boolean) =>
        panel.boxes.flatMap((box, group) =>
          box && store.clustering.size(group) <= few === isFew ? box : [],
        );
      const extent = among(false).length ? boxExtent(among(false), among(true)) : boxExtent(among(true));
      const across = new Scale(0, k, x + TICKS, x + width - 6);
      return { ...panel, across, up: BrokenScale.over(extent, [y + height - 24, y + 23]) };
    });
  }

  function paint(painter: Painter): void {
    const { theme } = context;
    const { clustering } = store;
    const small = { color: theme.muted, size: 10 };
    const panels = layout();
    const short = shortener(namesOf(answer.value?.panels ?? []), panels[0]?.across.length + 12);
    for (const { name, boxes, across, up } of panels) {
      const heading = { color: theme.text, align: "center", whole: name } as const;
      painter.text(short(name), across.pixel(boxes.length / 2), up.to - 14, heading);
      for (const { value, label } of ticksOf(up, 36)) {
        painter.rect(across.from, up.pixel(value), across.length, 0, theme.grid);
        const style = { ...small, align: "right" } as const;
        painter.text(fitted(label, TICKS - 4, small), across.from - 4, up.pixel(value), style);
      }
      paintBreaks(painter, up, false, [across.from, across.to], theme);
      const every = Math.ceil((textWidth(String(boxes.length), small) + 3) / across.step);
      boxes.forEach((box, group) => {
        const at = across.pixel(group + 0.5);
        const place = { scale: up, at, thickness: Math.min(across.step * 0.66, 34), horizontal: false };
        if (box) paintBox(painter, box, place, clustering.color(group), theme);
        if (group % every === 0)
          painter.text(clustering.name(group), at, up.from + 11, { ...small, align: "center" });
      });
    }
  }

  function hover({ x, y }: Point): Target | null {
    const panel = layout().find(({ across, up }) => across.contains(x) && y > up.to - 8 && y < up.from + 16);
    const group = panel ? Math.floor(panel.across.value(x)) : 0;
    const box = panel?.boxes[group];
    if (!panel || !box) return null;
    const outlier = outlierAt(box, panel.up, y);
    const slot = outlier < 0 ? null : store.scene.slotOf(box.ids[outlier]);
    const title = `${store.clustering.title(group)}: ${panel.name}`;
    return rowTarget(store, slot) ?? { group, title, lines: describeBox(box) };
  }

  plot.listen({ hover, click: "select" });
  return section("cluster-boxes", "Box plots", [pager.element], plot.element, answer.notice);
}
