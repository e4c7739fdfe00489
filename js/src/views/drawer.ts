import { refill } from "../draw/controls";
import { fill, h } from "../draw/dom";
import { type Context, follow, succession } from "../draw/plot";
import { shown } from "../figures/on-show";
import { PAGES, type Page, VIEWS } from "./registry";

const LEAST_SEEN = 120;

/** Further views under the explorer. One exists, and costs anything, only while its page is open. */
export function drawer(context: Context): HTMLElement {
  const { store } = context;
  const tabs = h("div", { class: "cw-tabs" });
  const siblings = h("div", { class: "cw-pages" });
  const content = h("div", { class: "cw-drawer" });
  const renew = succession(context);
  // A page that does not suit a scene closes, and comes back when it suits again.
  const { chosen } = context;
  let open: Page | null = null;

  function show(page: Page | null): void {
    chosen.page = page?.views[0] ?? null;
    update();
    // A page that opened below the window's edge would seem not to have opened.
    if (page && content.getBoundingClientRect().top > window.innerHeight - LEAST_SEEN)
      content.scrollIntoView({ block: "nearest" });
  }

  const opener = (label: string, expanded: boolean, page: Page | null) =>
    h(
      "button",
      { type: "button", "aria-label": label, "aria-expanded": String(expanded), onclick: () => show(page) },
      label,
    );

  function update(): void {
    const pages = PAGES.filter((page) => page.suits?.(store.scene) ?? true).filter(({ views }) =>
      views.every((view) => store.host.canShow?.(view) ?? true),
    );
    const suited = pages.find((page) => page.views[0] === chosen.page) ?? null;
    if (suited !== open) {
      open = suited;
      const inner = renew(store.choicesAt(`explorer ${chosen.page}`));
      fill(content, ...(open?.views ?? []).map((name) => shown(VIEWS[name], inner)));
    }
    const firsts = pages.filter((page) => pages.find(({ tab }) => tab === page.tab) === page);
    refill(
      tabs,
      ...firsts.map((page) => opener(page.tab, page.tab === open?.tab, page.tab === open?.tab ? null : page)),
    );
    const related = pages.filter(({ tab, label }) => tab === open?.tab && label);
    refill(siblings, ...related.map((page) => opener(page.label ?? "", page === open, page)));
  }

  follow(context, [], update);
  return h("div", { class: "cw-further" }, tabs, siblings, content);
}
