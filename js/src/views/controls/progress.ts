import { button } from "../../draw/controls";
import { h } from "../../draw/dom";
import { type Context, follow } from "../../draw/plot";

/** How work in Python is going, with its Cancel. */
export function progressBar(context: Context): HTMLElement {
  const { store } = context;
  const bar = h("progress", { max: 1, "aria-label": "Progress" });
  const label = h("span");
  const element = h(
    "div",
    { class: "cw-progress" },
    label,
    bar,
    button("Cancel", () => store.host.command("cancel")),
  );
  follow(context, ["status"], () => {
    const { progress, configuring } = store.status;
    element.hidden = !progress && !configuring;
    label.title = label.textContent = progress?.[0] ?? "Waiting for Python";
    if (progress) bar.value = progress[1];
    else bar.removeAttribute("value");
  });
  return element;
}
