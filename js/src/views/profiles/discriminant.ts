import { format } from "d3-format";
import { refill } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatShare } from "../../draw/format";
import { type Context, follow } from "../../draw/plot";
import { dataTable, type Table } from "../../draw/table";
import { menuChoice } from "../parts/choice";
import { clusterLabel } from "../parts/clusters";
import { section } from "../parts/section";
import { followProfile, remarks, selectsRows } from "./shared";

interface Discriminant {
  title: string;
  validates: boolean;
  confusion: Table;
  structure: Table;
  shares: number[];
  notes: string[];
}

const VARIABLES = { value: "variables", label: "Variables clustered on" };
const ANNOTATIONS = { value: "annotations", label: "Other variables" };

/** How well a linear rule finds the clusters again, and what its functions stand for. */
export function discriminant(context: Context): HTMLElement {
  const { store } = context;
  const [tools, body] = [h("span"), h("div", { class: "cw-profile-pair" })];
  const hasOthers = () => store.scene.payload.annotations.length > 0;
  const options = () => (hasOthers() ? [ANNOTATIONS, VARIABLES] : [VARIABLES]);
  const on = menuChoice(context, "Classify by", { options, changed: () => answer.refresh() });
  const answer = followProfile<Discriminant>(context, "discriminant", show, () => ({ on: on.value() }));

  function show(): void {
    const { value } = answer;
    if (!value) return void fill(body);
    const label = (_: string, group: number) => clusterLabel(store, group);
    const confusion = dataTable(
      "Confusion table",
      { ...value.confusion, corner: "Classified as" },
      {
        rowHeading: label,
        columnHeading: label,
        decorate(cell, count, actual, predicted) {
          cell.className = !count ? "cw-none" : actual === predicted ? "cw-agrees" : "cw-profile-miss";
          const rows = `${store.clustering.title(actual)} classified as ${store.clustering.name(predicted)}`;
          const args = { on: on.value(), cluster: actual + 1, predicted: predicted + 1 };
          if (count) selectsRows(store, cell, rows, "discriminant_rows", args);
        },
      },
    );
    const structure = dataTable("Correlations with the functions", value.structure, {
      columnHeading: (name, column) => `${name} (${formatShare(value.shares[column])})`,
      decorate: (cell, number) => typeof number === "number" && fill(cell, format(".2f")(number)),
    });
    const caution = "These variables made the clusters, so a high rate is no evidence for them.";
    const part = (heading: string, ...content: Node[]) =>
      h("div", { class: "cw-profile-body" }, h("h4", {}, heading), ...content);
    fill(
      body,
      part(value.title, confusion, remarks(...value.notes, !value.validates && caution)),
      part("Correlations with the discriminant functions", structure),
    );
  }

  follow(context, [], () => refill(tools, hasOthers() && on.element));
  return section("discriminant", "Discriminant analysis", [tools], body, answer.notice);
}
