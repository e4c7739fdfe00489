/** Keys pressed in a widget stay in it, and so does the focus when its control goes away. */

/** Lumino, under JupyterLab and Notebook 7, hears keys before we do. It passes over a target so marked. */
const NO_SHORTCUTS = "data-lm-suppress-shortcuts";

export function hasCommandKey(event: KeyboardEvent | WheelEvent): boolean {
  return event.ctrlKey || event.metaKey;
}

/** The keys that run a cell, and those that save. */
function isForHost(event: KeyboardEvent): boolean {
  if (event.key === "Enter") return event.shiftKey || event.altKey || hasCommandKey(event);
  return hasCommandKey(event) && event.key.toLowerCase() === "s";
}

export function keepKeys(root: HTMLElement, signal: AbortSignal): void {
  const first = { capture: true, signal };
  const beforeHost = (event: KeyboardEvent) => {
    const path = event.composedPath();
    if (!path.includes(root)) return;
    // A notebook runs no cell from a text field. Leaving the field also applies what was typed.
    if (isForHost(event) && event.key === "Enter") root.focus({ preventScroll: true });
    for (const target of [path[0], event.target] as Element[])
      target.toggleAttribute(NO_SHORTCUTS, !isForHost(event));
  };
  const hideFromHost = (event: InputEvent) => {
    if (!root.matches(":focus-within")) return;
    // JupyterLab would cancel Enter and undo in a field.
    event.stopPropagation();
    // A page has one undo stack, so undoing past a field's own steps reaches the cell's code.
    if (!event.composedPath().includes(root)) event.preventDefault();
  };
  window.addEventListener("keydown", beforeHost, first);
  window.addEventListener("beforeinput", hideFromHost, first);
  root.addEventListener("keydown", (event) => isForHost(event) || event.stopPropagation());
}

/** A click on the root's plain parts focuses it. A control that is removed or disabled passes the focus up. */
export function keepFocus(root: HTMLElement, signal: AbortSignal): void {
  root.tabIndex = -1;
  root.style.outline = "none";
  let focused: HTMLElement[] = [];
  const isUsable = (element: HTMLElement) => element.checkVisibility() && !element.matches(":disabled");
  const rescue = () => {
    if (!focused.length || isUsable(focused[0])) return;
    const [lost, ...above] = focused;
    focused = [];
    if (document.activeElement !== document.body && !lost.matches(":focus")) return;
    above.find((each) => each.hasAttribute("tabindex") && isUsable(each))?.focus({ preventScroll: true });
  };
  root.addEventListener("focusin", (event) => {
    const path = event.composedPath() as HTMLElement[];
    focused = path.slice(0, path.indexOf(root) + 1);
  });
  root.addEventListener("focusout", ({ target }) =>
    // A browser may say this of a control that it is just about to remove.
    queueMicrotask(() => {
      if (focused[0] === target && isUsable(focused[0]) && !root.matches(":focus-within")) focused = [];
    }),
  );
  const observer = new MutationObserver(rescue);
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Ctrl+Z, Ctrl+Shift+Z and Ctrl+Y, except where a field holds typing that has not been applied. */
export function onUndoKeys(root: HTMLElement, act: (step: "undo" | "redo") => void): void {
  let typingIn: EventTarget | null = null;
  root.addEventListener("input", (event) => {
    if (event instanceof InputEvent) typingIn = event.target;
  });
  root.addEventListener("change", () => {
    typingIn = null;
  });
  root.addEventListener("keydown", (event) => {
    const key = hasCommandKey(event) && !event.altKey && event.key.toLowerCase();
    if ((key !== "z" && key !== "y") || event.target === typingIn) return;
    event.preventDefault();
    act(key === "y" || event.shiftKey ? "redo" : "undo");
  });
}
