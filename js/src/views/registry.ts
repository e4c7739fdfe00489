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
import { heatmap } from "./heatmap";
import { icicle } from "./icicle";
import { matrix } from "./matrix";
import { outputs } from "./outputs";
import { parallel } from "./parallel/parallel";
import { PROFILE_PAGES, PROFILE_VIEWS } from "./profiles";
import { schedule } from "./schedule";
import { silhouette } from "./silhouette";
import { TRUST_PAGES, TRUST_VIEWS } from "./trust";

export const VIEWS: Record<string, (context: Context) => HTMLElement> = {
  controls,
  dendrogram: (context) => dendrogram(context).element,
  heatmap,
  parallel,
  biplot,
  silhouette,
  schedule,
  fusion,
  icicle,
  outputs,
  matrix,
  ...TRUST_VIEWS,
  ...PROFILE_VIEWS,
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
  suits?(scene: Scene): boolean;
}

export const PAGES: Page[] = [
  { tab: "Checks", label: "Findings", views: ["findings"] },
  {
    tab: "Checks",
    label: "Distributions",
    views: ["distributions"],
    suits: (scene) => scene.variables.length > 0,
  },
  {
    tab: "Checks",
    label: "Correlations",
    views: ["correlations"],
    suits: (scene) => scene.variables.length > 1,
  },
  { tab: "Checks", label: "Components", views: ["components"] },
  ...TRUST_PAGES,
  ...PROFILE_PAGES,
  { tab: "Data heatmap", views: ["matrix"], suits: (scene) => scene.variables.length > 0 },
  { tab: "Output", views: ["outputs"], suits: (scene) => !scene.isTree },
  { tab: "Schedule", views: ["schedule", "fusion"], suits: (scene) => scene.isTree },
  { tab: "Icicle", views: ["icicle"], suits: (scene) => scene.isTree },
];
