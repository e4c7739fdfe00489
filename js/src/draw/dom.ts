import { hasCommandKey } from "./keys";

export type Child = Node | string | null | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/** An element. Strings become text nodes, so users' text can never be markup. `onx` adds a listener. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** A keydown listener that runs the pressed key's action, if it has one, in place of the browser's. */
export function onKeys(actions: Record<string, () => unknown>) {
  return (event: KeyboardEvent) => {
    const act = actions[event.key];
    if (!act || hasCommandKey(event) || event.altKey) return;
    event.preventDefault();
    act();
  };
}
