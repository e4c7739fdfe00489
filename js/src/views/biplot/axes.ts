/** What a biplot's two axes can show, and which they do. */

import { AXIS_BOTTOM, AXIS_LEFT } from "../../draw/axes";
import type { Option } from "../../draw/controls";
import { formatPercent } from "../../draw/format";
import { Scale } from "../../draw/scale";
import { memo } from "../../model/memo";
import type { ColumnPayload } from "../../model/payload";
import { type Column, decodeColumn, type Scene } from "../../model/scene";
import type { Store } from "../../model/store";

type AxisChoice = { component: number } | { umap: number } | { variable: string } | "leaf order";

const embeddings = new WeakMap<Scene, Column[]>();

const leafOrder = memo((scene: Scene): Column => {
  const values = Float64Array.from({ length: scene.slots }, (_, slot) => scene.position(slot) + 1);
  return decodeColumn({ name: "Leaf order", origin: 0, values, levels: null });
});

const componentOf = (choice: AxisChoice) =>
  typeof choice === "object" && "component" in choice ? choice.component : null;
const isUmap = (choice: AxisChoice | null) =>
  typeof choice === "object" && choice !== null && "umap" in choice;

export class BiplotAxes {
  /** Null until the user chooses. */
  private readonly chosen: (AxisChoice | null)[] = [null, null];
  private asked = 0;

  constructor(
    private readonly store: Store,
    private readonly changed: () => void,
  ) {}

  get options(): Option<AxisChoice>[] {
    const { payload, variables } = this.store.scene;
    const { prefix, shares, umap } = payload.components;
    return [
      ...Array.from(shares, (_, component) => ({
        value: { component },
        label: `${prefix}${component + 1}`,
        group: "Components",
      })),
      ...(umap ? [0, 1] : []).map((i) => ({
        value: { umap: i },
        label: `UMAP${i + 1}`,
        group: "Neighbours",
      })),
      ...variables.map(({ name }) => ({ value: { variable: name }, label: name, group: "Variables" })),
      { value: "leaf order", label: "Leaf order", group: "Tree" },
    ];
  }

  /** The user's choices, or the first components for as long as the scene lacks them. */
  get shown(): AxisChoice[] {
    const { shares } = this.store.scene.payload.components;
    return this.chosen.map((choice, axis) => {
      if (choice && this.columnOf(choice)) return choice;
      return axis < shares.length ? { component: axis } : "leaf order";
    });
  }

  get columns(): [Column, Column] {
    return this.shown.map((choice) => this.columnOf(choice)) as [Column, Column];
  }

  /** The components on show, if both axes are components. */
  get components(): [number, number] | null {
    const [across, up] = this.shown.map(componentOf);
    return across === null || up === null ? null : [across, up];
  }

  get showsUmap(): boolean {
    return this.shown.some(isUmap);
  }

  title(axis: number): string {
    const component = componentOf(this.shown[axis]);
    const { shares } = this.store.scene.payload.components;
    const name = this.columns[axis].name;
    if (component === null) return name;
    return `${name.replace("PCo", "Principal coordinate ")} (${formatPercent(shares[component])})`;
  }

  /** Python sends UMAP and the later components only when asked, so each new scene is asked again. */
  followScene(): void {
    const { shares, umap } = this.store.scene.payload.components;
    this.chosen.forEach((choice, axis) => {
      if (!choice || this.columnOf(choice)) return;
      const offered = isUmap(choice) ? umap && axis === 0 : (componentOf(choice) ?? Infinity) < shares.length;
      if (offered) this.fetch(axis, choice).then(this.changed);
    });
  }

  /** One UMAP axis means nothing without the other, so they come and go together. */
  async choose(axis: number, choice: AxisChoice): Promise<void> {
    const mine = ++this.asked;
    if (!this.columnOf(choice)) await this.fetch(axis, choice);
    if (this.columnOf(choice) && (mine === this.asked || !isUmap(choice))) {
      const other = 1 - axis;
      if (typeof choice === "object" && "umap" in choice) this.chosen[other] = { umap: 1 - choice.umap };
      else if (this.showsUmap) this.chosen[other] = { component: componentOf(choice) === 0 ? 1 : 0 };
      else if (isUmap(this.chosen[other])) this.chosen[other] = null;
      this.chosen[axis] = choice;
    }
    this.changed();
  }

  private async fetch(axis: number, choice: AxisChoice): Promise<void> {
    const { store } = this;
    const index = componentOf(choice);
    if (index === null) {
      const found = await store.request<{ columns: ColumnPayload[] }>("umap", {});
      if (found) embeddings.set(store.scene, found.columns.map(decodeColumn));
    } else {
      const column = await store.request<ColumnPayload>("component", { index }, `component ${axis}`);
      if (column) store.scene.components[index] = decodeColumn(column);
    }
  }

  private columnOf(choice: AxisChoice): Column | undefined {
    const { scene } = this.store;
    if (choice === "leaf order") return leafOrder(scene);
    if ("umap" in choice) return embeddings.get(scene)?.[choice.umap];
    return "component" in choice
      ? scene.components[choice.component]
      : scene.variables.find(({ name }) => name === choice.variable);
  }
}

/** Scales with a margin round the data. Two components share one unit, so that distances look true. */
export function scalesFor(
  columns: Column[],
  width: number,
  height: number,
  sameUnit: boolean,
): [Scale, Scale] {
  const pixels = [
    [AXIS_LEFT, width - 8],
    [height - AXIS_BOTTOM, 4],
  ];
  const units = columns.map(({ min, max, levels }, i) => {
    const range = max - min + (levels ? 0.8 : 0) || 1;
    return range / Math.max(Math.abs(pixels[i][1] - pixels[i][0]) - 32, 1);
  });
  const [across, up] = columns.map(({ min, max }, i) => {
    const half = ((sameUnit ? Math.max(...units) : units[i]) * Math.abs(pixels[i][1] - pixels[i][0])) / 2;
    return new Scale((min + max) / 2 - half, (min + max) / 2 + half, pixels[i][0], pixels[i][1]);
  });
  return [across, up];
}
