import { h } from "../draw/dom";
import { onUndoKeys } from "../draw/keys";
import type { Context } from "../draw/plot";
import { themedRoot } from "../draw/root";
import { type Theme, themeBehind } from "../draw/theme";
import { shown } from "../figures/on-show";
import { type Chosen, reporting } from "../model/picture";
import type { Store } from "../model/store";
import { controls } from "./controls/controls";
import { drawer } from "./drawer";
import { grid } from "./grid";
import { followPython } from "./needs-python";
import { VIEWS } from "./registry";
import { STYLES } from "./styles";

/** A single view's choices, and where each change of them goes. */
export interface OwnChoices {
  chosen: Chosen;
  keep(chosen: Chosen): void;
}

function explorer(context: Context): HTMLElement {
  return h("div", { "data-view": "explorer" }, controls(context), shown(grid, context), drawer(context));
}

/** Show the explorer, or one view with choices of its own, inside an element. Returns the function that removes it. */
export function mount(name: string, shared: Store, parent: HTMLElement, own?: OwnChoices): () => void {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const [view, given] = name.split(":");
  const chosen = own ? reporting(own.chosen, own.keep) : shared.choicesAt(view, signal);
  const store = own ? shared.displayedBy(chosen, signal) : shared;
  const context: Context & { theme: Theme } = {
    store,
    signal,
    given,
    chosen,
    theme: themeBehind(parent),
    look: new EventTarget(),
  };
  const root = themedRoot(parent, STYLES, signal, (theme) => {
    context.theme = theme;
    context.look.dispatchEvent(new Event("change"));
  });
  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && store.selection) store.select(null);
  });
  onUndoKeys(root, (step) => store.host.command(step));

  if (typeof chosen.title === "string") root.append(h("h3", { class: "cw-title" }, chosen.title));
  root.append(view === "explorer" ? explorer(context) : shown(VIEWS[view], context));
  followPython(context, root);
  return () => lifetime.abort();
}
