import { type Context, follow } from "../draw/plot";

/** Without Python, whatever is marked `cw-needs-python` goes inactive, also if it is made later. */
export function followPython(context: Context, root: HTMLElement): void {
  const { store, signal } = context;
  const mark = () => {
    for (const each of root.querySelectorAll<HTMLElement>(".cw-needs-python"))
      each.inert = !store.host.hasPython;
  };
  const observer = new MutationObserver(mark);
  follow(context, ["status"], () => {
    if (root.classList.contains("cw-no-python") !== store.host.hasPython) return;
    if (root.classList.toggle("cw-no-python")) observer.observe(root, { childList: true, subtree: true });
    else observer.disconnect();
    mark();
  });
  signal.addEventListener("abort", () => observer.disconnect());
}
