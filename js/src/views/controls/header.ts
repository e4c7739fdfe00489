/** The menus that rebuild the tree, and what was used and left out. */

import { button, dropdown, field, refill } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { settingControl } from "../../draw/setting";
import type { Setting } from "../../model/payload";
import { exportMenu } from "./export-menu";
import { search } from "./search";
import { variablesPanel } from "./variables";

const PYTHON_LOST =
  "Python is gone, so changes stay on this page, and what needs Python is off. It returns with the connection, or when the cell is run again.";

function steps({ store, signal }: Context): HTMLElement[] {
  const buttons = (["undo", "redo"] as const).map((command, i) =>
    button(i ? "↷" : "↶", () => store.host.command(command), i ? "Redo" : "Undo"),
  );
  const update = () =>
    buttons.forEach((each, i) => {
      each.disabled = !store.status.steps[i];
      each.className = "cw-needs-python";
    });
  update();
  store.on(["status"], update, signal);
  return buttons;
}

/** What else shapes the result, each with the button that takes it back. */
function chosen({ store, signal }: Context): HTMLElement {
  const element = h("div", { class: "cw-chosen" });
  const chip = (text: string, action?: HTMLButtonElement) => {
    action?.classList.add("cw-needs-python");
    return h("span", {}, text, action ?? null);
  };
  let shown = "";
  const update = () => {
    const { chosen, choosesKBy } = store.scene.payload.header;
    const kept = choosesKBy && store.status.kIsSet && `k is kept at ${store.k}`;
    if (shown === JSON.stringify([chosen, choosesKBy, kept])) return;
    shown = JSON.stringify([chosen, choosesKBy, kept]);
    const takeBack = (keyword: string) => () => store.configure({ [keyword]: null });
    fill(
      element,
      kept && chip(kept, button(`Let ${choosesKBy} choose`, takeBack("k"))),
      // It is there either way, or the first drag of the cut would push the tree down.
      choosesKBy && !kept && chip(`k is chosen by ${choosesKBy}`),
      ...chosen.map(({ keyword, text }) => chip(text, button("×", takeBack(keyword), `Take back ${text}`))),
    );
    element.hidden = !element.children.length;
  };
  update();
  store.on(["status", "cut"], update, signal);
  return element;
}

export function header(context: Context): HTMLElement {
  const { store, signal } = context;
  const main = h("fieldset", { class: "cw-menus" });
  const others = h("fieldset", { class: "cw-fields" });
  const more = dropdown("More", () => [others], signal);
  const control = (setting: Setting) =>
    settingControl(setting, (to) => store.configure({ [setting.keyword]: to }));
  const summary = h("span");
  const lost = h("div", { class: "cw-lost", role: "status" });
  const alert = h("div", { class: "cw-error", role: "alert" });

  const showSettings = () => {
    const { settings, size, leftOut, description } = store.scene.payload.header;
    refill(
      main,
      !settings.length && h("span", { class: "cw-description" }, description),
      ...settings
        .filter((setting) => setting.main)
        .map((setting) =>
          setting.control === "menu" ? control(setting) : field(setting.label, control(setting)),
        ),
    );
    refill(
      others,
      ...settings.filter((setting) => !setting.main).map((setting) => field(setting.label, control(setting))),
    );
    more.hidden = !others.children.length;
    const caveats = [
      leftOut && `${leftOut} left out`,
      store.scene.isSample && `a sample of ${formatCount(store.scene.slots)} drawn`,
    ];
    fill(summary, size, ...caveats.map((caveat) => caveat && h("small", {}, ` · ${caveat}`)));
  };
  let wasConfiguring = false;
  const showStatus = () => {
    const { error, remedies = [], configuring } = store.status;
    // A change that failed or was cancelled puts the menus back to what is on screen.
    if (wasConfiguring && !configuring) showSettings();
    wasConfiguring = configuring;
    main.disabled = others.disabled = !store.host.hasPython;
    lost.hidden = !store.status.pythonLost;
    if (!lost.hidden && !lost.textContent) lost.textContent = PYTHON_LOST;
    alert.hidden = !error;
    if (error === (alert.firstChild?.textContent ?? null)) return;
    fill(
      alert,
      error && h("span", {}, error),
      ...(error ? remedies : []).map((label) => button(label, () => store.configure({ label }, "remedy"))),
      error && button("×", () => store.setStatus({ error: null }), "Dismiss"),
    );
  };
  showSettings();
  showStatus();
  store.on([], showSettings, signal);
  store.on(["status"], showStatus, signal);
  const variables = dropdown(summary, (close) => variablesPanel(store, close), signal);
  const actions = h("div", { class: "cw-actions" }, search(context), ...steps(context), exportMenu(context));
  // The alert stands above the menus, where an open panel cannot cover it.
  return h(
    "div",
    {},
    alert,
    h("div", { class: "cw-header" }, main, more, variables, actions),
    chosen(context),
    lost,
  );
}
