/** The panel in which clusters are named, recoloured and worked on further. */

import { button, dropdown, field, refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import type { Context } from "../../draw/plot";
import type { Store } from "../../model/store";

const LISTED_AT_ONCE = 60;

/** Joins a cluster to all that lies under the other branch of its merge. */
function mergeButton(store: Store, group: number): HTMLButtonElement {
  const { clustering, scene } = store;
  const node = scene.tree.parent(clustering.nodes[group]);
  const [start, end] = node === null ? [0, 0] : scene.tree.span(node);
  const others = [...clustering.nodes.keys()].filter((other) => {
    const [first] = clustering.span(other);
    return other !== group && first >= start && first < end;
  });
  const whom =
    others.length > 4
      ? `${formatCount(others.length)} others`
      : others.map((other) => other + 1).join(", ") || "the rows set aside beside it";
  const merge = button("Merge", () => store.edit("toggle", { node }), `Merge cluster ${group + 1}`);
  return Object.assign(merge, { disabled: node === null, title: node === null ? "" : `Merge with ${whom}` });
}

function clusterRow(store: Store, group: number, close: () => void) {
  const { clustering, scene } = store;
  const number = group + 1;
  const color = h("input", {
    type: "color",
    "aria-label": `Colour of cluster ${number}`,
    onchange: () => store.edit("color", { number, color: color.value }),
  });
  const name = h("input", {
    type: "text",
    placeholder: `Cluster ${number}`,
    maxlength: 80,
    "aria-label": `Name of cluster ${number}`,
    onchange: () => store.edit("name", { number, name: name.value }),
  });
  let shownName: string | null = null;
  /** Only a name that has changed is written, as the user may be typing the next one. */
  const showStyle = () => {
    color.value = store.clustering.color(group);
    const given = store.clustering.givenName(group);
    if (given !== shownName) name.value = given ?? "";
    shownName = given;
  };
  const node = clustering.nodes[group];
  const split = button("Split", () => store.edit("toggle", { node }), `Split cluster ${number}`);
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
  const ofTree = scene.isTree ? [split, mergeButton(store, group)] : [];
  const cells = [h("b", {}, String(number)), color, name, size, ...ofTree, only];
  return { element: h("div", { class: "cw-cluster-row" }, ...cells), showStyle };
}

export function clusterEditor({ store, signal }: Context): HTMLElement {
  const list = h("div", { class: "cw-list" });
  const minSize = h("input", {
    type: "number",
    min: 1,
    onchange: () => store.edit("min_size", { size: minSize.valueAsNumber || 1 }),
  });
  let close = () => {};
  let rows: ReturnType<typeof clusterRow>[] = [];
  let listed = "";
  let most = LISTED_AT_ONCE;
  const showMore = () => {
    most += LISTED_AT_ONCE;
    showList();
  };
  const showList = () => {
    const { count, key, cut } = store.clustering;
    const wanted = `${store.scene.payload.generation} ${key} ${most}`;
    if (wanted !== listed) {
      listed = wanted;
      rows = Array.from({ length: Math.min(count, most) }, (_, group) => clusterRow(store, group, close));
      const more = count > most && button("Show more", showMore, "Show more clusters");
      refill(list, ...rows.map(({ element }) => element), more);
      minSize.value = String(cut.minSize);
    }
    for (const { showStyle } of rows) showStyle();
  };
  store.on(["cut"], () => list.isConnected && showList(), signal);

  const content = (closePanel: () => void) => {
    [close, listed, most] = [closePanel, "", LISTED_AT_ONCE];
    showList();
    const { scene, selection } = store;
    const closing = (text: string, name: string) =>
      button(text, () => {
        close();
        store.configure({}, name);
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
