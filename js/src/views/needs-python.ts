import type { Context } from "../draw/plot";

/** Without Python, whatever is marked `cw-needs-python` goes inactive, also if it is made later. */
export function followPython({ store, signal }: Context, root: HTMLElement): void {
  const mark = () => {
    for (const each of root.querySelectorAll<HTMLElement>(".cw-needs-python"))
      each.inert = !store.host.hasPython;
  };
  const observer = new MutationObserver(mark);
  const update = () => {
    if (root.classList.contains("cw-no-python") !== store.host.hasPython) return;
    if (root.classList.toggle("cw-no-python")) observer.observe(root, { childList: true, subtree: true });
    else observer.disconnect();
    mark();
  };
  update();
  store.on(["status"], update, signal);
  signal.addEventListener("abort", () => observer.disconnect());
}
