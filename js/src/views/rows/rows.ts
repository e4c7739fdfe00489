/** The user's own rows and columns, with their clusters. Only those in view exist as elements. */

import { range, sum } from "d3-array";
import { button, refill } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { counted, formatCount, formatFixed } from "../../draw/format";
import { beforeFrame } from "../../draw/frame";
import type { Context } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import { highlighting } from "../../draw/target";
import { NOISE } from "../../model/clustering";
import { menuChoice } from "../parts/choice";
import { clusterDisc } from "../parts/clusters";
import { selectRows } from "../parts/rows";
import { section, subtitle } from "../parts/section";
import { rowSilhouettes } from "./silhouettes";
import { type Query, RowSource, type RowWindow, type Sort } from "./window";

const ROW_HEIGHT = 23;
/** Browsers cannot scroll much further, so past this a pixel stands for more of the table. */
const TALLEST = 6e6;
const MOST_ON_PAPER = 100;
const MOST_LISTED = 60;
const SETTLE_MS = 150;

const pixelsFor = (letters: number) => Math.round(24 + 6.8 * letters);

export function rows(context: Context): HTMLElement {
  const { store, signal, chosen, forPrint } = context;
  const redraw = () => (forPrint ? show() : beforeFrame(show));
  const options = () => [
    { value: null, label: "All rows" },
    { value: "selection" as const, label: "Selected rows" },
    ...[
      ...range(Math.min(store.clustering.count, MOST_LISTED)),
      ...(store.clustering.size(NOISE) ? [NOISE] : []),
    ].map((group) => ({ value: group + 1, label: store.clustering.title(group) })),
  ];
  const only = menuChoice<Query["only"]>(context, "Rows shown", {
    options,
    topics: ["cut"],
    changed: startOver,
  });
  const query = (): Query => ({
    sort: (chosen.sort ?? null) as Sort | null,
    descending: chosen.descending === true,
    search: String(chosen.search ?? ""),
    only: only.value(),
    columns: (chosen.columns ?? null) as string[] | null,
  });
  const source = new RowSource(context, query, () => {
    showHeadings();
    redraw();
  });
  const silhouettesOf = rowSilhouettes(context, () => showClusters());

  const [widths, head, body] = [h("colgroup"), h("tr"), h("tbody")];
  const table = h("table", {}, widths, h("thead", {}, head), body);
  const track = h("div", {}, table);
  const attributes = {
    class: "cw-table cw-rows",
    role: "region",
    "aria-label": "Rows",
    tabindex: 0,
    onscroll: redraw,
  };
  const scroller = h("div", attributes, track);
  const [tally, notice] = [subtitle(), h("div", { class: "cw-notice", role: "status", hidden: true })];
  let inView: { element: HTMLElement; leaf: number; slot: number | null; sent: number }[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  function startOver(): void {
    scroller.scrollTop = 0;
    source.forget();
    redraw();
  }

  function heading(text: string, sort: Sort, isText: boolean): HTMLElement {
    const { descending, sort: current } = query();
    const isCurrent = JSON.stringify(current) === JSON.stringify(sort);
    // Up, then down, then the table's own order again.
    const turn = () => {
      Object.assign(chosen, {
        sort: isCurrent && descending ? null : sort,
        descending: isCurrent && !descending,
      });
      startOver();
    };
    const sorter = Object.assign(button(text, turn, `Sort by ${text || "name"}`), {
      disabled: !store.host.hasPython,
    });
    const order = isCurrent && (descending ? "descending" : "ascending");
    return h("th", { scope: "col", class: isText && "cw-text", "aria-sort": order }, sorter);
  }

  function showHeadings(): void {
    if (!source.held) return;
    const { corner, headings, nameWidth } = source.held;
    const pixels = [nameWidth, 12, 12, ...headings.map(({ width }) => width)].map(pixelsFor);
    fill(widths, ...pixels.map((width) => h("col", { style: `width: ${width}px` })));
    table.style.width = track.style.width = `${sum(pixels)}px`;
    refill(
      head,
      heading(corner, { own: "name" }, true),
      heading("Cluster", { own: "cluster" }, true),
      heading("Silhouette", { own: "silhouette" }, false),
      ...headings.map(({ name, isText }) => heading(name, { column: name }, isText)),
    );
  }

  function rowAt({ rows: positions, leaves, clusters, names, cells, headings }: RowWindow, at: number) {
    const { scene } = store;
    const leaf = leaves[at];
    const slot = leaf >= 0 && scene.position(scene.slotAt(leaf)) === leaf ? scene.slotAt(leaf) : null;
    const onclick = ({ shiftKey }: MouseEvent) =>
      slot === null
        ? leaf >= 0 && selectRows(store, positions.slice(at, at + 1))
        : store.selectRow(slot, shiftKey);
    const own = headings.map(({ isText }, column) =>
      h("td", { class: isText && "cw-text", title: isText && cells[column][at] }, cells[column][at]),
    );
    const element = h(
      "tr",
      { onclick, ...highlighting(store, { slots: slot === null ? [] : [slot] }) },
      h("th", { scope: "row", title: names[at] }, names[at]),
      h("td", { class: "cw-text" }),
      h("td"),
      ...own,
    );
    return { element, leaf, slot, sent: clusters[at] };
  }

  /** These follow the drag without asking. */
  function showClusters(): void {
    const { clustering, scene } = store;
    const silhouettes = silhouettesOf(inView);
    inView.forEach(({ element, leaf, slot, sent }, place) => {
      const group =
        slot !== null ? clustering.groups[slot] : scene.isTree ? clustering.groupAt(leaf) : sent - 1;
      const name = group === NOISE ? "Noise" : clustering.givenName(group);
      const width = silhouettes[place];
      fill(
        element.children[1],
        ...(leaf < 0 ? [h("small", {}, "Left out")] : [clusterDisc(clustering, group), name]),
      );
      fill(element.children[2], width === undefined ? "…" : formatFixed(width));
    });
  }

  function showMarks(): void {
    const { selection, hover } = store;
    for (const { element, slot } of inView) {
      element.classList.toggle("cw-picked", slot !== null && Boolean(selection?.has(slot)));
      element.classList.toggle(
        "cw-pointed",
        slot !== null && !hover?.leaves && Boolean(hover?.slots.includes(slot)),
      );
    }
  }

  function show(): void {
    const { held, isStale, refusal } = source;
    const count = held?.count ?? 0;
    const fitting = forPrint
      ? MOST_ON_PAPER
      : Math.max(Math.floor(scroller.clientHeight / ROW_HEIGHT) - 1, 1);
    const beyond = Math.max(count - fitting, 0);
    const travel = Math.min(beyond * ROW_HEIGHT, TALLEST);
    track.style.height = `${travel + scroller.clientHeight}px`;
    const first =
      travel && !forPrint ? clamp(Math.round((scroller.scrollTop * beyond) / travel), 0, beyond) : 0;
    if (timer === undefined) source.need(first, first + fitting);
    notice.hidden = !refusal && (count > 0 || isStale || Boolean(forPrint));
    fill(notice, refusal ?? "No row matches.");
    body.classList.toggle("cw-pending", isStale);
    const places =
      held && !refusal ? range(first - held.first, Math.min(first + fitting, count) - held.first) : [];
    inView = places.filter((at) => at in (held as RowWindow).rows).map((at) => rowAt(held as RowWindow, at));
    const gap = () => h("tr", {}, h("th", {}, "…"));
    const before = places.filter((at) => at < 0).map(gap);
    fill(
      body,
      ...before,
      ...inView.map(({ element }) => element),
      ...places.slice(before.length + inView.length).map(gap),
    );
    const some =
      held && held.headings.length < held.of
        ? `, ${held.headings.length} of ${formatCount(held.of)} columns`
        : "";
    fill(
      tally,
      isStale
        ? "…"
        : `${forPrint && count > fitting ? `The first ${fitting} of ` : ""}${counted(count, "row")}${some}`,
    );
    showClusters();
    showMarks();
  }

  /** Asks again once whatever has changed is still. */
  function outdate(): void {
    source.forget();
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = undefined;
      redraw();
    }, SETTLE_MS);
    redraw();
  }

  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the rows",
    value: query().search,
    oninput() {
      chosen.search = search.value;
      scroller.scrollTop = 0;
      outdate();
    },
  });
  let { scene } = store;
  const followCut = () => {
    const { sort } = query();
    const isNew = scene !== store.scene;
    if (isNew) [scene, source.held, inView] = [store.scene, null, []];
    const isByCut =
      typeof chosen["Rows shown"] === "number" || (sort && "own" in sort && sort.own !== "name");
    if (isNew || isByCut || !scene.isTree) outdate();
    else beforeFrame(showClusters);
  };
  store.on(["cut"], followCut, signal);
  store.on(["scores"], () => beforeFrame(showClusters), signal);
  store.on(["selection"], () => (only.value() === "selection" ? outdate() : beforeFrame(showMarks)), signal);
  store.on(["hover"], () => beforeFrame(showMarks), signal);
  if (forPrint) show();
  else {
    const observer = new ResizeObserver(redraw);
    observer.observe(scroller);
    signal.addEventListener("abort", () => observer.disconnect());
  }
  const tools = h("span", { class: "cw-offers cw-needs-python" }, only.element, search);
  return section("rows", "Rows", [tally, tools], scroller, notice);
}
