import { format } from "d3-format";
import { fill, h } from "../../draw/dom";
import { nameLabels } from "../../draw/names";
import type { Context } from "../../draw/plot";
import { withRoom } from "../../draw/table";
import { highlighting } from "../../draw/target";
import { clusterDisc, clusterLabel } from "../parts/clusters";
import { section } from "../parts/section";
import { followProfile, remarks } from "./shared";

interface Member {
  cluster: number;
  rank: number;
  name: string;
  position: number;
  silhouette: number | null;
  neighbor: number | null;
}

interface Members {
  typical: Member[];
  doubtful: Member[];
  screened: boolean;
}

const COUNT = 3;

/** Each cluster's most typical and most doubtful members. */
export function members(context: Context): HTMLElement {
  const { store } = context;
  const body = h("div", { class: "cw-profile-body" });
  const answer = followProfile<Members>(context, "members", show, () => ({ count: COUNT }));

  function member(
    { name, position, silhouette, neighbor }: Member,
    doubtful: boolean,
    label: HTMLElement,
  ): HTMLElement {
    const slot = store.scene.slotOf(position);
    const leaning = doubtful && silhouette !== null && neighbor !== null;
    return h(
      "button",
      {
        type: "button",
        title: name,
        disabled: slot === null,
        onclick: (event: MouseEvent) => store.selectRow(slot, event.shiftKey),
        ...highlighting(store, { slots: slot === null ? [] : [slot] }),
      },
      label,
      leaning &&
        h("small", { class: silhouette < 0 && "cw-profile-negative" }, `${format(".2f")(silhouette)} →`),
      leaning && clusterDisc(store.clustering, neighbor - 1),
    );
  }

  function show(): void {
    if (!answer.value) return void fill(body);
    const { doubtful, screened } = answer.value;
    // In a small cluster the two lists meet.
    const typical = answer.value.typical.filter(
      ({ rank, position }) => rank === 1 || !doubtful.some((other) => other.position === position),
    );
    const label = nameLabels(
      [...typical, ...doubtful].map(({ name }) => name),
      116,
    );
    const rows = Array.from({ length: store.clustering.count }, (_, group) => {
      const cell = (list: Member[]) =>
        h(
          "td",
          {},
          ...list
            .filter(({ cluster }) => cluster === group + 1)
            .map((each) => member(each, list === doubtful, label(each.name))),
        );
      return h(
        "tr",
        {},
        h("th", { scope: "row" }, clusterLabel(store, group)),
        cell(typical),
        cell(doubtful),
      );
    });
    const headings = ["Cluster", "Most typical", "Most doubtful"].map((text) =>
      h("th", { scope: "col" }, text),
    );
    const table = h("table", {}, h("thead", {}, h("tr", {}, ...headings)), h("tbody", {}, ...rows));
    const note = remarks(
      "Typical members are nearest to the rest of their cluster. Doubtful ones have the lowest silhouettes;",
      "the arrow points to the next nearest cluster.",
      screened && "Candidates were picked with a random sample; their figures are exact.",
    );
    fill(body, withRoom(h("div", { class: "cw-table cw-profile-members" }, table)), note);
  }

  return section("members", "Members", [], body, answer.notice);
}
