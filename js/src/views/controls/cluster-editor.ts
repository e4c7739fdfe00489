/** The panel in which clusters are named, recoloured and worked on further. */

import { button, dropdown, field, refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import type { Context } from "../../draw/plot";
import type { Store } from "../../model/store";

const MOST_LISTED = 60;

function clusterRow(store: Store, group: number, close: () => void): HTMLElement {
  const { clustering, scene } = store;
  const number = group + 1;
  const color = h("input", {
    type: "color",
    value: clustering.color(group),
    "aria-label": `Colour of cluster ${number}`,
    onchange: () => store.request("color", { number, color: color.value }),
  });
  const name = h("input", {
    type: "text",
    value: clustering.givenName(group) ?? "",
    placeholder: `Cluster ${number}`,
    maxlength: 80,
    "aria-label": `Name of cluster ${number}`,
    onchange: () => store.request("name", { number, name: name.value }),
  });
  const node = clustering.nodes[group];
  const split = button("Split", () => store.request("toggle", { node }), `Split cluster ${number}`);
  const only = button(
    "Only this",
    () => {
      close();
      store.configure({ cluster: number }, "recluster");
    },
    `Only this: cluster the rows of cluster ${number} again`,
  );
  split.disabled = node < scene.tree.tips;
  only.disabled = clustering.size(group) < 2;
  const size = h("small", {}, formatCount(clustering.size(group)));
  return h(
    "div",
    { class: "cw-cluster-row" },
    h("b", {}, String(number)),
    color,
    name,
    size,
    scene.isTree && split,
    only,
  );
}

export function clusterEditor({ store, signal }: Context): HTMLElement {
  const list = h("div", { class: "cw-list" });
  let close = () => {};
  let listed = "";
  const showList = () => {
    // A new name or colour is already in its field, and a rebuild would cut short typing in the next.
    const key = `${store.scene.payload.generation} ${store.clustering.key}`;
    if (key === listed) return;
    listed = key;
    const length = Math.min(store.clustering.count, MOST_LISTED);
    refill(list, ...Array.from({ length }, (_, group) => clusterRow(store, group, close)));
  };
  store.on(["cut"], () => list.isConnected && showList(), signal);

  const content = (closePanel: () => void) => {
    close = closePanel;
    listed = "";
    showList();
    const { scene, selection } = store;
    const closing = (text: string, name: string) =>
      button(text, () => {
        close();
        store.configure({}, name);
      });
    const minSize = h("input", {
      type: "number",
      min: 1,
      value: store.clustering.cut.minSize,
      onchange: () => store.request("min_size", { size: minSize.valueAsNumber || 1 }),
    });
    const recluster = Object.assign(closing("Cluster the selection again", "recluster"), {
      disabled: !selection,
    });
    const refine = scene.payload.header.refinable && closing("Refine with k-means", "refine");
    return [
      list,
      scene.isTree && field("Set aside clusters smaller than", minSize),
      h("div", { class: "cw-menus" }, refine, recluster),
    ];
  };
  const element = dropdown("Edit", content, signal);
  element.classList.add("cw-needs-python");
  return element;
}
