import { onUndoKeys } from "../draw/keys";
import type { Context } from "../draw/plot";
import { themedRoot } from "../draw/root";
import { type Theme, themeBehind } from "../draw/theme";
import { register } from "../figures/mounted";
import type { Store } from "../model/store";
import { explorer } from "./explorer";
import { followPython } from "./needs-python";
import { VIEWS } from "./registry";
import { STYLES } from "./styles";

/** Show a view inside an element. Its choices are kept under `place`. Returns the function that removes it. */
export function mount(name: string, store: Store, parent: HTMLElement, place = name): () => void {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const [view, given] = name.split(":");
  const context: Context & { theme: Theme } = {
    store,
    signal,
    given,
    place,
    chosen: store.choicesAt(place),
    theme: themeBehind(parent),
    look: new EventTarget(),
  };
  const wear = (theme: Theme) => {
    context.theme = theme;
    context.look.dispatchEvent(new Event("change"));
  };
  const root = themedRoot(parent, STYLES, signal, wear);
  register({ root, context, wear }, signal);
  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && store.selection) store.select(null);
  });
  onUndoKeys(root, (step) => store.host.command(step));

  root.append((view === "explorer" ? explorer : VIEWS[view])(context));
  followPython(context, root);
  return () => lifetime.abort();
}
