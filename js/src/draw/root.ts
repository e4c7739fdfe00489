import { h } from "./dom";
import { keepFocus, keepKeys } from "./keys";
import { type Theme, themeBehind } from "./theme";

const CSS_COLORS = ["background", "text", "muted", "line", "grid", "accent", "warning"] as const;

/** An element in `parent` whose colours follow the page's. `changed` hears of a new theme or pixel ratio. */
export function themedRoot(
  parent: HTMLElement,
  styles: string,
  signal: AbortSignal,
  changed: (theme: Theme) => void = () => {},
): HTMLElement {
  const root = h("div", { class: "cw" }, h("style", {}, styles));
  keepKeys(root, signal);
  keepFocus(root, signal);
  let shown = "";
  const followPage = () => {
    const theme = themeBehind(root);
    const look = `${theme.background} ${devicePixelRatio}`;
    if (look === shown) return;
    shown = look;
    for (const color of CSS_COLORS) root.style.setProperty(`--cw-${color}`, theme[color]);
    root.style.colorScheme = theme.dark ? "dark" : "light";
    changed(theme);
  };
  // A host may attach the element later, and may load a theme's stylesheet after announcing it.
  const observers = [new ResizeObserver(followPage), new MutationObserver(followPage)] as const;
  observers[0].observe(root);
  for (const element of [document.documentElement, document.body])
    observers[1].observe(element, { attributes: true });
  window.addEventListener("resize", followPage, { signal });
  document.addEventListener("load", followPage, { capture: true, signal });
  // A frame later, so that an enclosing root has followed first.
  const followSoon = () => requestAnimationFrame(followPage);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followSoon, { signal });
  signal.addEventListener("abort", () => {
    for (const observer of observers) observer.disconnect();
    root.remove();
  });
  parent.classList.add("cw-host");
  parent.append(root);
  followPage();
  return root;
}
