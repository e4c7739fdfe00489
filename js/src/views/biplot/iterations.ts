import { button } from "../../draw/controls";
import { h } from "../../draw/dom";
import { counted } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import type { Context } from "../../draw/plot";
import type { Scale } from "../../draw/scale";
import { paintBadge } from "../../draw/text";
import { Clustering } from "../../model/clustering";
import { newLane } from "../../model/host";
import type { Column } from "../../model/scene";
import type { Store } from "../../model/store";

/** `components` and `variables` hold, for each axis, the k centres of step 0, then of step 1, ... */
interface Step {
  step: number;
  last: number;
  moved: number | null;
  labels: Int32Array;
  sizes: Int32Array;
  components: Float64Array[];
  variables: (Float64Array | null)[];
}

/** Steps one plot through the iterations of k-means. The other views keep the final clusters. */
export class Iterations {
  readonly element: HTMLElement;
  /** The store as the plot should read it: with the clusters of the step on show. */
  readonly store: Store;
  private shown: { step: Step; clustering: Clustering } | null = null;
  private readonly lane = newLane("iteration");
  private readonly caption = h("span", { role: "status" });
  private readonly back = button("‹", () => this.go(-1), "Previous iteration");
  private readonly forward = button("›", () => this.go(1), "Next iteration");
  private readonly toggle = button("", () => (this.shown ? this.show(null) : this.go(0)));

  constructor(
    private readonly context: Context,
    private readonly changed: () => void,
  ) {
    const { store, signal } = context;
    this.store = Object.create(store, {
      clustering: { get: () => this.shown?.clustering ?? store.clustering },
    });
    this.element = h(
      "div",
      { class: context.forPrint ? "cw-offers" : "cw-tools cw-needs-python" },
      this.toggle,
      this.back,
      this.forward,
      this.caption,
    );
    this.describe();
    const { iteration } = context.chosen;
    if (typeof iteration === "number" && store.scene.payload.header.method === "kmeans") this.go(iteration);
    store.on(["cut"], () => this.show(null), signal);
  }

  private async go(by: number): Promise<void> {
    const args = { step: (this.shown?.step.step ?? 0) + by };
    const step = await this.context.store.request<Step>("iteration", args, this.lane);
    if (step) this.show(step);
  }

  private show(step: Step | null): void {
    const { scene, k, clustering } = this.context.store;
    this.shown = step && {
      step,
      clustering: new Clustering(scene, k, { ...clustering.cut, labels: step.labels, sizes: step.sizes }),
    };
    if ((this.context.chosen.iteration ?? null) !== (step?.step ?? null))
      this.context.chosen.iteration = step?.step ?? null;
    this.describe();
    this.changed();
  }

  private describe(): void {
    const step = this.shown?.step;
    this.element.hidden = this.context.store.scene.payload.header.method !== "kmeans";
    this.toggle.textContent = step ? "Done" : "Step through the iterations";
    this.back.hidden = this.forward.hidden = !step;
    this.back.disabled = step?.step === 0;
    this.forward.disabled = step?.step === step?.last;
    const moved =
      step?.moved === null
        ? "the initial centres"
        : step?.moved
          ? `${counted(step.moved, "row")} took a nearer centre, and each centre moved to its rows’ mean`
          : "no row moved, so it ends";
    this.caption.textContent = step ? `Iteration ${step.step} of ${step.last}: ${moved}` : "";
  }

  /** The centres and their trails, where both axes can place them. Returns whether it drew them. */
  paint(painter: Painter, columns: Column[], scales: Scale[]): boolean {
    if (!this.shown) return false;
    const { step, clustering } = this.shown;
    const { theme, store } = this.context;
    const [x, y] = columns.map((column, axis) => {
      const values =
        step.components[store.scene.components.indexOf(column)] ??
        step.variables[store.scene.variables.indexOf(column)];
      return values?.map((value) => scales[axis].pixel(value));
    });
    if (!x || !y) return false;
    for (let group = 0; group < clustering.count; group++) {
      const trail = Array.from({ length: step.step + 1 }, (_, i) => i * clustering.count + group).map(
        (at) => [x[at], y[at]],
      );
      painter.path(trail.flat(), { stroke: theme.text, width: 1.5 });
      for (const [px, py] of trail) painter.circle(px, py, 2.5, { fill: theme.text });
      const [px, py] = trail[step.step];
      paintBadge(painter, px, py, clustering.name(group), clustering.color(group), theme);
    }
    return true;
  }
}
