import { checkbox, field } from "../draw/controls";
import { h } from "../draw/dom";
import { formatCount } from "../draw/format";
import { alongTree, Oriented } from "../draw/oriented";
import type { Painter } from "../draw/painter";
import { type Context, Plot, type Point } from "../draw/plot";
import { clamp, Scale } from "../draw/scale";
import type { Target, TipLine } from "../draw/target";
import { Clustering } from "../model/clustering";
import { memo } from "../model/memo";
import type { Scene } from "../model/scene";
import { LEAVES_LEFT, LEAVES_RIGHT, LeafAxis, wishToName } from "./parts/leaves";
import { section } from "./parts/section";
import { moveAlongLeaves, zoomButtons } from "./parts/zoom";

const MOST_CUTS = 200;

/** One band for each k. The gap between two neighbouring leaves is filled while they share a cluster. */
export function icicle(context: Context): HTMLElement {
  const { store } = context;
  const { chosen } = context;
  const horizontal = () => chosen["icicle horizontal"] === true;
  const range = () =>
    [1, 15].map((usual, end) => Math.round(Number((chosen["icicle range"] as number[])?.[end])) || usual);
  const plot: Plot = new Plot(context, "Icicle plot", [
    { topics: ["viewport", "selection"], paint },
    { topics: ["cut", "viewport", "hover"], paint: paintCut },
  ]);
  const cutsOf = memo((scene: Scene, first: number, last: number) =>
    Array.from({ length: last - first + 1 }, (_, i) => new Clustering(scene, first + i)),
  );

  plot.wishes = wishToName(store, horizontal, 60);

  function layout() {
    const [breadth, depth] = alongTree({ x: plot.width, y: plot.height }, horizontal());
    const first = clamp(range()[0], 1, store.scene.tree.tips);
    const last = clamp(range()[1], first, Math.min(store.scene.tree.tips, first + MOST_CUTS - 1));
    const leaves = new LeafAxis(context, horizontal() ? 34 : LEAVES_LEFT, breadth - LEAVES_RIGHT);
    const names = leaves.names(horizontal() ? 160 : 100);
    const ks = new Scale(first - 0.5, last + 0.5, 4, depth - (names ? names.room + 10 : 6));
    return { leaves, names, ks, cuts: cutsOf(store.scene, first, last), depth };
  }

  function paint(painter: Painter): void {
    const { theme } = context;
    const on = new Oriented(painter, horizontal());
    const { leaves, names, ks, cuts, depth } = layout();
    const gap = clamp(leaves.step * 0.2, 0.75, 4);
    const every = Math.ceil((horizontal() ? 26 : 13) / ks.step);
    for (const cut of cuts) {
      const [v0, v1] = [ks.pixel(cut.count - 0.5), ks.pixel(cut.count + 0.5)];
      leaves.eachCluster((from, to, group) => {
        on.rect(from + gap, Math.max(to - gap, from + gap), v0, v1, cut.color(group), 0.85);
      }, cut);
      if (cut.count % every) continue;
      const style = { color: theme.muted, size: 10, align: horizontal() ? "center" : "right" } as const;
      on.text(String(cut.count), leaves.from - (horizontal() ? 8 : 5), (v0 + v1) / 2, style);
    }
    on.text("Number of clusters", 8, (ks.from + ks.to) / 2, {
      color: theme.text,
      align: "center",
      rotate: horizontal() ? 0 : -90,
    });
    if (names) leaves.paintNames(on, names, ks.to + 5);
    leaves.veilUnselected(on, ks.from, depth);
  }

  function paintCut(painter: Painter): void {
    const { theme } = context;
    const on = new Oriented(painter, horizontal());
    const { leaves, ks, depth } = layout();
    const [v0, v1] = [ks.clamped(store.k - 0.5), ks.clamped(store.k + 0.5)];
    if (v1 < ks.to) on.rect(leaves.from, leaves.to, v1, ks.to, theme.background, 0.55);
    if (v1 > v0) for (const v of [v0, v1]) on.rect(leaves.from, leaves.to, v - 0.75, v + 0.75, theme.text);
    for (const [from, to] of leaves.hovered()) on.rect(from, to, ks.from, depth, theme.text, 0.2);
  }

  function cellAt(point: Point): (Target & { k: number }) | null {
    const { scene } = store;
    const { leaves, ks, cuts } = layout();
    const [u, v] = alongTree(point, horizontal());
    const cut = cuts[Math.floor(ks.value(v) - ks.min)];
    if (!cut) return null;
    const slot = scene.slotAt(leaves.cellAt(u));
    const line: TipLine = [
      `At k = ${formatCount(cut.count)}`,
      `cluster ${cut.name(cut.groupAt(scene.position(slot)))}`,
    ];
    return { k: cut.count, slots: [slot], title: scene.name(slot), lines: [line] };
  }

  plot.listen({
    hover: cellAt,
    click(point) {
      const cell = cellAt(point);
      if (cell) store.cut(cell.k);
    },
    drag: moveAlongLeaves(plot, store, () => layout().leaves, horizontal),
  });

  const ends = ["From k", "to"].map((label, end) => {
    const onchange = () => {
      chosen["icicle range"] = range().with(end, Math.round(input.valueAsNumber) || range()[end]);
      plot.repaint();
    };
    const input = h("input", { type: "number", min: 1, value: range()[end], onchange });
    return field(label, input);
  });
  const turn = checkbox("Horizontal", horizontal(), (checked) => {
    chosen["icicle horizontal"] = checked;
    stretch();
    plot.repaint();
  });
  const stretch = () => element.style.setProperty("height", horizontal() ? "600px" : "");
  const element = section("icicle", "Icicle plot", [...ends, turn, ...zoomButtons(context)], plot.element);
  stretch();
  return element;
}
