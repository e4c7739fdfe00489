import { range } from "d3-array";
import { fill, h } from "../draw/dom";
import { formatCount, formatFixed, formatNumber } from "../draw/format";
import { beforeFrame } from "../draw/frame";
import { nameLabels } from "../draw/names";
import type { Context } from "../draw/plot";
import { type Cell, dataTable } from "../draw/table";
import { textWidth } from "../draw/text";
import { newLane } from "../model/host";
import type { Store } from "../model/store";
import { section, subtitle } from "./parts/section";

/** Cluster 1 and 2, coefficient, the stages at which each first appears, and the next stage. */
interface Page {
  columns: (Int32Array | Float64Array)[];
  names: [string[], string[]];
}

/** Three decimals, as SPSS prints them, unless those would say too little or too much. */
const formatCoefficient = (value: number) =>
  Math.abs(value) >= 0.1 && Math.abs(value) < 1e6 ? formatFixed(value, 3) : formatNumber(value, 4);

const TITLE = "Agglomeration schedule";
const HEADINGS = ["Stage", "Clusters", "Cluster 1", "Cluster 2", "Coefficient", "1 from", "2 from", "Next"];
const EXPLANATIONS = [
  "",
  "The number of clusters after this stage",
  "Named by its first case",
  "Named by its first case",
  "",
  "The stage at which cluster 1 first appears; 0 for a single case",
  "The stage at which cluster 2 first appears; 0 for a single case",
  "The stage at which the union merges next",
];
const ROW_HEIGHT = 22;
const PAGE_ROWS = 500;
const FONT = { size: 12 };

/** The page that holds the last stages, or the one that many pages before it. */
function pageAt({ scene }: Store, index: number) {
  const end = scene.n - 1 - index * PAGE_ROWS;
  const first = Math.max(end - PAGE_ROWS, 0);
  return { first, count: end - first };
}

function printed({ store }: Context): HTMLElement {
  const { first, count } = pageAt(store, 0);
  const body = h("div");
  store.request<Page>("schedule", { first, count }).then((page) => {
    if (!page) return;
    const stages = range(first + 1, first + count + 1);
    const columns = page.columns.map((column, i) =>
      Array.from(column, (value, at) =>
        i < 2 && store.scene.payload.names ? `${value} ${page.names[i][at]}` : value,
      ),
    );
    const [corner, ...headings] = HEADINGS;
    const table = {
      corner,
      headings,
      index: stages.map(formatCount),
      columns: [stages.map((stage) => store.scene.n - stage), ...columns],
    };
    const decorate = (cell: HTMLElement, value: Cell, _: number, column: number) =>
      typeof value === "number" && fill(cell, column === 3 ? formatCoefficient(value) : String(value));
    fill(body, dataTable(TITLE, table, { decorate }));
  });
  return section("schedule", TITLE, [subtitle(first ? `The last ${count} stages` : "")], body);
}

/** Only the stages in view exist as elements. The last pages come first, as cuts are usually there. */
export function schedule(context: Context): HTMLElement {
  if (context.forPrint) return printed(context);
  const { store, signal } = context;
  const lane = newLane("schedule");
  const pages = new Map<number, Page | null>();
  const rows = h("div", { role: "rowgroup" });
  const headings = HEADINGS.map((text, i) =>
    h("span", { role: "columnheader", title: EXPLANATIONS[i] }, text),
  );
  const onscroll = () => beforeFrame(showRows);
  const scroller = h(
    "div",
    { class: "cw-schedule", role: "table", "aria-label": TITLE, tabindex: 0, onscroll },
    h("div", { role: "row" }, ...headings),
    rows,
  );

  /** The page that holds the merge which leaves k clusters, and the merge's place in it. */
  function lookUp(k: number): [Page | null | undefined, number] {
    const stages = store.scene.n - 1;
    const index = Math.floor((k - 1) / PAGE_ROWS);
    const { first, count } = pageAt(store, index);
    if (!pages.has(index)) {
      pages.set(index, null);
      store.request<Page>("schedule", { first, count }, `${lane} ${index}`).then((page) => {
        if (!page) return;
        pages.set(index, page);
        beforeFrame(showRows);
      });
    }
    return [pages.get(index), stages - k - first];
  }

  function row(k: number, label: (name: string) => HTMLElement): HTMLElement {
    const { scene } = store;
    const { tree } = scene;
    const [page, at] = lookUp(k);
    const node = 2 * tree.tips - 1 - k;
    const cells = page?.columns.map((column, i) => {
      if (i === 2) return formatCoefficient(column[at]);
      if (i > 2 || !scene.payload.names) return String(column[at]);
      return h("span", {}, `${column[at]} `, label(page.names[i][at]));
    });
    const element = h(
      "div",
      {
        role: "row",
        "aria-current": k === store.k && "true",
        class: k < store.k ? "cw-undone" : undefined,
        onclick: () => store.cut(k),
        onpointerenter: () => store.hoverLeaves(tree.span(node)),
      },
      ...[formatCount(scene.n - k), formatCount(k), ...(cells ?? ["…"])].map((text) =>
        h("span", { role: "cell" }, text),
      ),
    );
    if (k >= store.k)
      element.style.borderLeftColor = store.clustering.color(store.clustering.groupHolding(node));
    return element;
  }

  function showRows(): void {
    const count = store.scene.tree.tips - 1;
    const first = Math.min(Math.floor(scroller.scrollTop / ROW_HEIGHT), count - 1);
    const length = Math.min(Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 1, count - first);
    Object.assign(rows.style, { height: `${count * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` });
    const ks = Array.from({ length }, (_, i) => count - first - i);
    const names = ks.map(lookUp).flatMap(([page, at]) => page?.names.map((side) => side[at]) ?? []);
    const label = nameLabels(names, headings[2].clientWidth - textWidth(`${store.scene.n} `, FONT) - 9, FONT);
    fill(rows, ...ks.map((k) => row(k, label)));
  }

  function followCut(): void {
    const count = store.scene.tree.tips - 1;
    rows.style.height = `${count * ROW_HEIGHT}px`;
    const top = (count - store.k) * ROW_HEIGHT;
    const inView =
      top >= scroller.scrollTop && top + 3 * ROW_HEIGHT <= scroller.scrollTop + scroller.clientHeight;
    if (!inView) scroller.scrollTop = top - scroller.clientHeight / 2;
    showRows();
  }

  const observer = new ResizeObserver(() => beforeFrame(followCut));
  observer.observe(scroller);
  signal.addEventListener("abort", () => observer.disconnect());
  rows.addEventListener("pointerleave", () => store.hoverRows());
  store.on([], () => pages.clear(), signal);
  store.on(["cut"], () => beforeFrame(followCut), signal);
  return section("schedule", TITLE, [], scroller);
}
