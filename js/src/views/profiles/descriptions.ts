import { fill, h } from "../../draw/dom";
import { counted, formatNumber, formatShare } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { withRoom } from "../../draw/table";
import { highlighting } from "../../draw/target";
import { clusterDisc } from "../parts/clusters";
import { section } from "../parts/section";
import { followProfile } from "./shared";

interface Descriptions {
  lines: string[];
  /** The most typical, where the rows are texts. */
  texts: string[][] | null;
  shares: (number | null)[];
  weighted: number[] | null;
}

const MOST_LISTED = 200;

/** Each cluster in one line of words. */
export function descriptions(context: Context): HTMLElement {
  const { store } = context;
  const list = h("div", { class: "cw-profile-list" });
  const answer = followProfile<Descriptions>(context, "descriptions", show);

  function entry({ lines, texts, shares, weighted }: Descriptions, group: number): HTMLElement {
    const { clustering, scene } = store;
    const size = counted(clustering.size(group), scene.payload.noun);
    const weight = weighted ? `, weighted ${formatNumber(weighted[group], 4)}` : "";
    const line = [
      clusterDisc(clustering, group),
      h(texts ? "b" : "span", {}, lines[group]),
      h("small", {}, `${clustering.title(group)} · ${size}${weight} · ${formatShare(shares[group] ?? 0)}`),
    ];
    const quoted = (texts?.[group] ?? []).map((text) => h("p", {}, `“${text}”`));
    if (context.forPrint) return h("div", {}, h("p", {}, ...line), ...quoted);
    const onclick = () => store.selectCluster(group);
    return h("button", { type: "button", onclick, ...highlighting(store, { group }) }, ...line, ...quoted);
  }

  function show(): void {
    const { value } = answer;
    if (!value) return void fill(list);
    const rest = value.lines.length - MOST_LISTED;
    const entries = value.lines.slice(0, MOST_LISTED).map((_, group) => entry(value, group));
    fill(withRoom(list), ...entries, rest > 0 && h("small", {}, `and ${counted(rest, "more cluster")}`));
  }

  return section("descriptions", "In words", [], list, answer.notice);
}
