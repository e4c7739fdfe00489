/** Where a flat partition has no tree to cut: its own control, over WSS and silhouette by k. */

import { AXIS_BOTTOM, AXIS_LEFT, CountAxis, paintAxes } from "../../draw/axes";
import { button, refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatFixed, formatNumber } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, follow, Plot, type Point, succession } from "../../draw/plot";
import { Scale } from "../../draw/scale";
import { condensedTree } from "./condensed-tree";
import { kDistances } from "./k-distances";
import { sizes } from "./sizes";

const LEAST_REACH = 12;

function scoresByK(context: Context): Plot {
  const { store } = context;
  const plot: Plot = new Plot(context, "WSS and silhouette by k", [{ topics: ["scores", "status"], paint }]);

  plot.wishes = store.scores.table.wss.length ? { height: () => 220 } : { least: () => 0, height: () => 0 };

  function charts() {
    const { table } = store.scores;
    const half = plot.width / 2;
    const silhouette = table.scored < store.scene.n ? "Silhouette (estimated)" : "Silhouette";
    return [
      { title: "WSS", values: table.wss },
      { title: silhouette, values: table.silhouette },
    ].map(({ title, values }, side) => {
      const present = values.filter((value) => !Number.isNaN(value));
      const ks = new CountAxis(1, values.length, [side * half + AXIS_LEFT, (side + 1) * half - 10]);
      const up = new Scale(
        Math.min(0, ...present),
        1.08 * Math.max(0, ...present) || 1,
        plot.height - AXIS_BOTTOM - 8,
        6,
      );
      return { title, values, ks, up, left: side * half };
    });
  }

  function paint(painter: Painter): void {
    const { theme } = context;
    if (!store.scores.table.wss.length) {
      const text = store.status.progress ? "Trying each k…" : "";
      painter.text(text, plot.width / 2, plot.height / 2, { color: theme.muted, align: "center" });
      return;
    }
    for (const { title, values, ks, up, left } of charts()) {
      paintAxes(painter, ks, { scale: up, title, titleAt: left + 7 }, theme);
      ks.shade(painter, store.k, [up.to, up.from], theme, 0.12);
      const points = Array.from(values, (value, i) => [ks.scale.pixel(i + 1), up.pixel(value)]);
      painter.path(points.flat(), { stroke: theme.line, width: 1.5 });
      points.forEach(([x, y], i) => {
        if (!Number.isNaN(y))
          painter.circle(x, y, 3.5, { fill: i + 1 === store.k ? theme.accent : theme.line });
      });
    }
  }

  function kAt({ x }: Point): number | null {
    const { ks, values } = charts()[x < plot.width / 2 ? 0 : 1];
    return values.length ? ks.nearest(x) : null;
  }

  plot.listen({
    hover(point) {
      const k = kAt(point);
      const score = k && store.scores.at(k);
      if (!score) return null;
      return {
        title: `k = ${k}`,
        lines: [
          ["WSS", formatNumber(score.wss)],
          ["Silhouette", formatFixed(score.silhouette, 3)],
        ],
      };
    },
    click(point) {
      const k = kAt(point);
      if (k) store.cut(k);
    },
  });
  plot.element.style.cursor = "pointer";
  return plot;
}

function kControl(context: Context): HTMLElement {
  const { store } = context;
  const slider = h("input", {
    type: "range",
    role: "slider",
    min: 1,
    "aria-label": "Number of clusters",
    oninput: () => store.cut(slider.valueAsNumber),
  });
  const tryAll = button("Try each k", () => store.host.command("complete"));
  tryAll.classList.add("cw-needs-python");
  follow(context, ["status", "scores"], () => {
    const { configuring, progress } = store.status;
    tryAll.hidden = store.scores.table.wss.length > 0 || progress !== null;
    slider.ariaValueNow = String(store.k);
    if (configuring) return; // The thumb stays under the pointer until Python has caught up.
    slider.max = String(Math.min(Math.max(LEAST_REACH, store.k + 3), store.scene.n));
    slider.value = String(store.k);
  });
  const row = h(
    "div",
    { class: "cw-k-control" },
    h("label", { class: "cw-field cw-needs-python" }, "Clusters", slider),
    tryAll,
  );
  return h("div", { class: "cw-method" }, row, scoresByK(context).element);
}

/** The controls for the scene's method. They are built anew only when the method changes. */
export function method(context: Context): HTMLElement {
  const { store } = context;
  const element = h("div", { class: "cw-method", "data-view": "method" });
  let shown: string | null = null;
  const renew = succession(context);
  follow(context, [], () => {
    const { kind, header, tree } = store.scene.payload;
    const wanted = kind === "flat" ? `${header.method} ${Boolean(tree.condensed)}` : null;
    element.hidden = wanted === null;
    if (wanted === shown) return;
    shown = wanted;
    const inner = renew();
    const withoutK = header.method === "labels" ? sizes : kDistances;
    const view = tree.condensed ? condensedTree : header.takesK ? kControl : withoutK;
    refill(element, wanted !== null && view(inner));
  });
  return element;
}
