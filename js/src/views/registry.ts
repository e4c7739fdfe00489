/** Every view by name, and the tabs under the explorer that show them. */

import type { Context } from "../draw/plot";
import type { Scene } from "../model/scene";
import { biplot } from "./biplot/biplot";
import { components } from "./checks/components";
import { correlogram } from "./checks/correlogram";
import { distributions } from "./checks/distributions";
import { findings } from "./checks/findings";
import { controls } from "./controls/controls";
import { dendrogram } from "./dendrogram/dendrogram";
import { fusion } from "./fusion";
import { grid } from "./grid";
import { heatmap } from "./heatmap";
import { icicle } from "./icicle";
import { map } from "./map/map";
import { matrix } from "./matrix/matrix";
import { outputs } from "./outputs";
import { lines } from "./parallel/lines";
import { boxes } from "./profiles/boxes";
import { crosstab } from "./profiles/crosstab";
import { descriptions } from "./profiles/descriptions";
import { differences } from "./profiles/differences";
import { discriminant } from "./profiles/discriminant";
import { importance } from "./profiles/importance";
import { members } from "./profiles/members";
import { clusterStars, raysOf, rowStars } from "./profiles/stars";
import { anova, statistics } from "./profiles/tables";
import { rows } from "./rows/rows";
import { schedule } from "./schedule";
import { silhouette } from "./silhouette";
import { steps } from "./steps";
import { agreement } from "./trust/agreement";
import { linkages } from "./trust/linkages";
import { stability } from "./trust/stability";
import { tanglegram } from "./trust/tanglegram";
import { vote } from "./trust/vote";

export const VIEWS: Record<string, (context: Context) => HTMLElement> = {
  controls,
  grid,
  dendrogram: (context) => dendrogram(context).element,
  heatmap,
  parallel: lines,
  biplot,
  silhouette,
  schedule,
  fusion,
  icicle,
  outputs,
  matrix,
  rows,
  map,
  steps,
  vote,
  stability,
  linkages,
  tanglegram,
  agreement,
  descriptions,
  differences,
  statistics,
  "cluster-boxes": boxes,
  "cluster-stars": clusterStars,
  "row-stars": rowStars,
  members,
  importance,
  anova,
  crosstab,
  discriminant,
  findings,
  distributions,
  correlations: correlogram,
  components,
};

export interface Page {
  /** Pages with the same tab share it, and are told apart by their labels. */
  tab: string;
  label?: string;
  /** Shown side by side where there is room. */
  views: string[];
  suits?: Need;
}

/** Whether a page suits a scene. `what` it needs is said to whoever asks for its figure. */
type Need = ((scene: Scene) => boolean) & { what: string };

const need = (what: string, test: (scene: Scene) => boolean): Need => Object.assign(test, { what });
const isTree = need("a tree of the rows", (scene) => scene.isTree);
const hasOutput = need("a method without a tree of the rows", (scene) => !scene.isTree);
const takesK = need("a method that takes k", ({ n, payload }) => n > 2 && payload.header.takesK);
const hasVariables = need("variables", ({ variables }) => variables.length > 0);
const hasTexts = need("an embedding with its texts", ({ payload }) => payload.hasTexts);
const hasMeasures = need(
  "variables other than an embedding of texts",
  (scene) => hasVariables(scene) && !hasTexts(scene),
);
const hasPairs = need("two variables", ({ variables }) => variables.length > 1);
const hasRays = need("three numeric variables", (scene) => raysOf(scene).length > 2);
const hasCategories = need(
  "an annotation or a variable of categories",
  ({ variables, payload }) => payload.annotations.length > 0 || variables.some(({ levels }) => levels),
);
const hasRows = need(
  "clusters of a table's rows",
  (scene) => scene.payload.noun === "row" && hasVariables(scene),
);
const hasPlaces = need("a latitude and a longitude, or shapes", ({ payload }) => payload.hasPlaces);
const hasSteps = need("an agglomerative tree of at most 30 rows", ({ payload }) => payload.hasSteps);

export const PAGES: Page[] = [
  { tab: "Checks", label: "Findings", views: ["findings"] },
  { tab: "Checks", label: "Distributions", views: ["distributions"], suits: hasVariables },
  { tab: "Checks", label: "Correlations", views: ["correlations"], suits: hasPairs },
  { tab: "Checks", label: "Components", views: ["components"] },
  { tab: "How many", views: ["vote"], suits: takesK },
  { tab: "Trust", label: "Stability", views: ["stability"] },
  { tab: "Trust", label: "Linkages", views: ["linkages"], suits: isTree },
  { tab: "Trust", label: "Tanglegram", views: ["tanglegram"], suits: isTree },
  { tab: "Trust", label: "Two partitions", views: ["agreement"] },
  { tab: "Profiles", label: "Summary", views: ["descriptions", "differences"], suits: hasMeasures },
  { tab: "Profiles", label: "Summary", views: ["descriptions"], suits: hasTexts },
  { tab: "Profiles", label: "Spread", views: ["statistics", "cluster-boxes"], suits: hasVariables },
  { tab: "Profiles", label: "Stars", views: ["cluster-stars", "row-stars"], suits: hasRays },
  { tab: "Profiles", label: "Members", views: ["members"] },
  { tab: "Profiles", label: "Importance", views: ["importance", "anova"], suits: hasVariables },
  { tab: "Profiles", label: "Cross-table", views: ["crosstab"], suits: hasCategories },
  { tab: "Profiles", label: "Discriminant", views: ["discriminant"], suits: hasVariables },
  { tab: "Rows", views: ["rows"], suits: hasRows },
  { tab: "Map", views: ["map"], suits: hasPlaces },
  { tab: "Data heatmap", views: ["matrix"], suits: hasVariables },
  { tab: "Output", views: ["outputs"], suits: hasOutput },
  { tab: "Schedule", views: ["schedule", "fusion"], suits: isTree },
  { tab: "Icicle", views: ["icicle"], suits: isTree },
  { tab: "Step by step", views: ["steps"], suits: hasSteps },
];
