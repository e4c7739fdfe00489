/**
 * The module of the explorer's model, and of each single view's. A page never frees a module, and anywidget
 * imports one for every model, so this one is tiny and imports the explorer's code once a page.
 */

import type { AnyModel, AnyWidget } from "@anywidget/types";
import type { OwnChoices } from "../views/mount";

type Bundle = typeof import("./anywidget");
type Mount = (name: string, element: HTMLElement, own?: OwnChoices) => Promise<() => void>;

const page = globalThis as { clusterwidgetsBundles?: Map<string, Promise<Bundle>> };

function load(code: string): Promise<Bundle> {
  page.clusterwidgetsBundles ??= new Map();
  let bundle = page.clusterwidgetsBundles.get(code);
  if (!bundle) {
    const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    bundle = import(url).finally(() => URL.revokeObjectURL(url));
    page.clusterwidgetsBundles.set(code, bundle);
  }
  return bundle;
}

/** Tell Python that the widget is on a screen, until the function that this returns is called. */
function announce(model: AnyModel): () => void {
  const view = Math.random().toString(36).slice(2);
  const tell = (shown: boolean) => {
    try {
      model.send({ type: "shown", view, shown });
    } catch {
      // The kernel is gone, and there is nobody left to tell.
    }
  };
  const leave = () => {
    window.removeEventListener("pagehide", leave);
    tell(false);
  };
  window.addEventListener("pagehide", leave);
  tell(true);
  return leave;
}

/** JupyterLab holds on to a closed widget's model for as long as the kernel lives, so it is emptied. */
function empty(model: AnyModel): void {
  if (model.get("layout")?.comm_live === undefined) return;
  model.off();
  // The light one last, because a model also keeps its values from before the latest change.
  for (const trait of ["_bundle", "_scene", "_scores", "_cut", "_selection", "_progress"])
    model.set(trait, null);
}

const widget: AnyWidget = () => {
  let mount: Mount;
  return {
    initialize({ model, signal }) {
      let attached: ReturnType<Bundle["attach"]> | undefined;
      // Loading waits for the first view, because anywidget gives `initialize` only two seconds.
      const show: Mount = async (...where) => {
        attached ??= load(model.get("_bundle")).then(({ attach }) => attach(model, signal));
        return (await attached)(...where);
      };
      // Only `make dev` changes the bundle, and each view then starts again on the new one.
      model.on("change:_bundle", () => {
        attached = undefined;
      });
      mount = async (...where) => {
        let remove = await show(...where);
        const renew = async () => {
          remove();
          remove = await show(...where);
        };
        model.on("change:_bundle", renew);
        return () => {
          model.off("change:_bundle", renew);
          remove();
        };
      };
      signal?.addEventListener("abort", () => {
        attached = undefined;
        empty(model);
      });
      return { mount };
    },
    async render({ model, el, host }) {
      const explorer = model.get("explorer");
      const owner = explorer ? (await host.getWidget<{ mount: Mount }>(explorer)).exports : { mount };
      let chosen = model.get("_chosen");
      const keep = (all: object) => {
        chosen = all;
        model.set("_chosen", all);
        model.save_changes();
      };
      const start = () => owner.mount(model.get("_name") ?? "explorer", el, explorer && { chosen, keep });
      let shown = start();
      await shown;
      // A view starts again from the choices that Python, or another copy of it, has made.
      const follow = () => {
        if (JSON.stringify(model.get("_chosen")) === JSON.stringify(chosen)) return;
        chosen = model.get("_chosen");
        shown = shown.then((remove) => {
          remove();
          return start();
        });
      };
      model.on("change:_chosen", follow);
      follow();
      const leave = announce(model);
      // The summary and the picture after it, outputs of their own, are for pages that cannot show the widget.
      const summary = `.${model.get("_summary_class")}`;
      const style = el.appendChild(document.createElement("style"));
      const output = (what: string) => `.jp-OutputArea-child:has(> * > ${what})`;
      style.textContent = `${summary}, ${output(summary)}, ${output(`${summary}.cw-pictured`)} + * { display: none !important; }`;
      return () => {
        model.off("change:_chosen", follow);
        shown.then((remove) => remove());
        style.remove();
        leave();
      };
    },
  };
};

export default widget;
