/** Everything that can be taken away. Figures are drawn here; files come down from Python. */

import { button, checkbox, dropdown, menu } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import type { Context } from "../../draw/plot";
import { LIGHT } from "../../draw/theme";
import { figureOf } from "../../figures/figure";
import { download, pngFile, svgFile } from "../../figures/files";
import { onShow } from "../../figures/on-show";
import type { Store } from "../../model/store";

/** As in `export/table.py`. */
const SILHOUETTE_ROWS = 20_000;
const SHARED = [
  ["Interactive page", "page"],
  ["Report", "report"],
  ["Word report", "word"],
];

function row(label: string, ...controls: (HTMLElement | false)[]): HTMLElement {
  const attributes = { class: "cw-export-row", role: "group", "aria-label": label };
  return h("div", attributes, h("b", {}, label), h("div", {}, ...controls));
}

function titleOf(view: HTMLElement): string {
  if (view.matches(".cw-grid")) return "Whole figure";
  return view.querySelector("h3")?.textContent ?? view.querySelector("canvas")?.ariaLabel ?? "Figure";
}

/** The figures around this menu or, if it stands alone, all that show the same clusters. */
function figuresNear({ host }: Store, anchor: HTMLElement) {
  const all = onShow(host);
  const found = all
    .flatMap((each) => {
      const parts = [...each.element.querySelectorAll<HTMLElement>(".cw-view")];
      const own = parts.filter((part) => all.every(({ element }) => element !== part));
      const whole = each.element.matches(".cw-grid, .cw-view:not(.cw-panes)") ? [each.element] : [];
      return [...whole, ...own].map((view) => ({ ...each, view }));
    })
    .filter(({ view }) => view.offsetWidth > 0)
    .sort((a, b) => (a.view.compareDocumentPosition(b.view) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  const near = found.filter(({ view }) => view.closest(".cw")?.contains(anchor));
  return near.length ? near : found;
}

export function exportMenu(context: Context): HTMLElement {
  const { store, signal } = context;
  const status = h("small", { role: "status" });
  const code = h("pre", { class: "cw-code", tabindex: 0, role: "region", "aria-label": "Code" });
  let chosen: HTMLElement | undefined;
  let dark = false;
  let statistics = false;
  let more = false;

  /** `work` returns what to say when it is done. */
  const action = (text: string, label: string, work: () => Promise<string>) =>
    button(
      text,
      async () => {
        fill(code);
        fill(status, "Working…");
        fill(status, await work().catch((error: Error) => error.message));
      },
      label,
    );

  function save(name: string, content: Blob): string {
    download(name, content);
    return `Downloaded ${name}.`;
  }

  const file = (text: string, kind: string, args = () => ({})) =>
    action(text, `Download ${text}`, async () => {
      type Made = { name: string; content: Uint8Array<ArrayBuffer> };
      const made = await store.host.request<Made>("export", { kind, ...args() }, `export ${kind}`);
      return made ? save(made.name, new Blob([made.content])) : "Cancelled.";
    });

  async function copyCode(): Promise<string> {
    const { clustering } = store;
    const made = await store.host.request<{ code: string }>("code", {});
    if (!made || clustering.key !== store.clustering.key) return "Cancelled.";
    fill(code, made.code);
    try {
      await navigator.clipboard.writeText(made.code);
      return "Copied. df stands for your table.";
    } catch {
      // A page that is not served securely has no clipboard.
      getSelection()?.selectAllChildren(code);
      return "Press Ctrl+C to copy. df stands for your table.";
    }
  }

  function figureRow(): HTMLElement | false {
    const figures = figuresNear(store, element);
    const current = () => figures.find(({ view }) => view === chosen) ?? figures[0];
    const picture = (format: "SVG" | "PNG") =>
      action(format, `Download ${format}`, async () => {
        const { view, element, build, context: own } = current();
        const { clustering } = store;
        const figure = await figureOf(own.store, {
          build,
          part: view === element ? null : view.dataset.view,
          chosen: own.chosen,
          given: own.given,
          theme: dark && context.theme.dark ? context.theme : LIGHT,
          caption: true,
        });
        if (clustering !== store.clustering) return "Cancelled, as the clusters have changed.";
        const name = `${view.dataset.view ?? "clusters"}.${format.toLowerCase()}`;
        return save(name, format === "SVG" ? svgFile(figure) : await pngFile(figure));
      });
    const options = figures.map(({ view }, value) => ({ value, label: titleOf(view) }));
    return (
      figures.length > 0 &&
      row(
        "Figure",
        menu("Figure to download", options, figures.indexOf(current()), (place) => {
          chosen = figures[place].view;
        }),
        picture("SVG"),
        picture("PNG"),
        context.theme.dark &&
          checkbox("Dark background", dark, (on) => {
            dark = on;
          }),
      )
    );
  }

  function rowsFromPython(): HTMLElement[] {
    const large = store.scene.n > SILHOUETTE_ROWS;
    const { hasTexts, hasPlaces } = store.scene.payload;
    const further = [hasTexts && "texts", hasPlaces && "places"].filter(Boolean).join(" and ");
    const args = () => ({ statistics: statistics || !large });
    return [
      row(
        "Table",
        file("CSV", "csv", args),
        file("Excel", "xlsx", args),
        file("SPSS", "sav", args),
        large &&
          checkbox("With silhouettes and distances (slow)", statistics, (on) => {
            statistics = on;
          }),
      ),
      row(
        "Share",
        ...SHARED.map(([text, kind]) => file(text, kind, () => ({ more }))),
        further !== "" &&
          checkbox(`With the ${further}`, more, (on) => {
            more = on;
          }),
      ),
      row(
        "Keep",
        action("Copy as code", "Copy as code", copyCode),
        file("Analysis", "analysis"),
        store.scene.isTree && file("Newick tree", "newick"),
      ),
    ];
  }

  const forget = () => {
    if (!code.firstChild) return;
    fill(code);
    fill(status);
  };
  store.on(["cut"], forget, signal);
  const content = () => {
    forget();
    return [figureRow(), ...(store.host.hasPython ? rowsFromPython() : []), code, status];
  };
  const element: HTMLElement = dropdown("Export", content, signal);
  element.classList.add("cw-export");
  return element;
}
