/** What a biplot's two axes can show, and which they do. */

import type { Option } from "../../draw/controls";
import { formatPercent } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { memo } from "../../model/memo";
import type { ColumnPayload } from "../../model/payload";
import { type Column, decodeColumn, type Scene } from "../../model/scene";
import { type Late, LateColumns } from "../parts/columns";

/** One of these. A `variable` is shown only while it is clustered on, and any `other` column either way. */
interface AxisChoice {
  component?: number;
  umap?: number;
  variable?: string;
  other?: string;
  leafOrder?: true;
}

const KEYS = ["x", "y"];
/** A menu lists at most this many columns of each group; the others are found by name. */
const MOST_LISTED = 1000;

const leafOrder = memo((scene: Scene): Column => {
  const values = Float64Array.from({ length: scene.slots }, (_, slot) => scene.position(slot) + 1);
  return decodeColumn({ name: "Leaf order", origin: 0, values, levels: null });
});

export class BiplotAxes {
  private readonly late: LateColumns;

  constructor(
    private readonly context: Context,
    private readonly changed: () => void,
  ) {
    this.late = new LateColumns(context.store, () => {
      // UMAP takes long, so one that was cancelled or refused must not start again with the next scene.
      const isOffered = this.scene.payload.components.umap && context.store.host.hasPython;
      if (isOffered && this.chosen[0]?.umap !== undefined && !this.showsUmap)
        Object.assign(context.chosen, { x: null, y: null });
      changed();
    });
  }

  private get scene(): Scene {
    return this.context.store.scene;
  }

  /** Null until the user chooses. */
  private get chosen(): (AxisChoice | null)[] {
    return KEYS.map((key) => (this.context.chosen[key] as AxisChoice | undefined) ?? null);
  }

  get columnNames(): string[] {
    const { variables, others } = this.late.names;
    return [...variables, ...others];
  }

  choiceOf(name: string): AxisChoice {
    return this.late.names.variables.includes(name) ? { variable: name } : { other: name };
  }

  get options(): Option<AxisChoice>[] {
    const { prefix, shares, umap } = this.scene.payload.components;
    const inUse = this.wanted.map(({ variable, other }) => variable ?? other);
    const listed = (names: string[], key: string, group: string) =>
      names
        .filter((name, place) => place < MOST_LISTED || inUse.includes(name))
        .map((name) => ({ value: { [key]: name }, label: name, group }));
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
      ...listed(this.late.names.variables, "variable", "Variables"),
      ...listed(this.late.names.others, "other", "Not clustered on"),
      { value: { leafOrder: true }, label: "Leaf order", group: "Tree" },
    ];
  }

  private usual(axis: number): AxisChoice {
    return axis < this.scene.payload.components.shares.length ? { component: axis } : { leafOrder: true };
  }

  /** The user's choices, or the first components for as long as the scene lacks them. */
  get wanted(): AxisChoice[] {
    return this.chosen.map((choice, axis) => {
      if (!choice || this.columnOf(choice) === null) return this.usual(axis);
      return choice.other === undefined ? choice : this.choiceOf(choice.other);
    });
  }

  /** Null while Python is working on either. */
  get columns(): [Column, Column] | null {
    const [across, up] = this.wanted.map((choice) => this.columnOf(choice));
    return across && up ? [across, up] : null;
  }

  /** The components on show, if both axes are components. */
  get components(): [number, number] | null {
    const [across, up] = this.wanted.map(({ component }) => component);
    return across === undefined || up === undefined ? null : [across, up];
  }

  get showsUmap(): boolean {
    return this.wanted.some(({ umap }) => umap !== undefined);
  }

  title(axis: number, { name }: Column): string {
    const { component } = this.wanted[axis];
    if (component === undefined) return name;
    const share = this.scene.payload.components.shares[component];
    return `${name.replace("PCo", "Principal coordinate ")} (${formatPercent(share)})`;
  }

  /** One UMAP axis means nothing without the other, so they come and go together. */
  choose(axis: number, choice: AxisChoice): void {
    let other = this.chosen[1 - axis];
    if (choice.umap !== undefined) other = { umap: 1 - choice.umap };
    else if (other?.umap !== undefined)
      other = this.showsUmap ? { component: choice.component === 0 ? 1 : 0 } : null;
    Object.assign(this.context.chosen, { [KEYS[axis]]: choice, [KEYS[1 - axis]]: other });
    this.late.retry();
    this.changed();
  }

  private columnOf({ component, umap, variable, other, leafOrder: byLeaves }: AxisChoice): Late<Column> {
    const { scene, late } = this;
    const { shares, umap: hasUmap } = scene.payload.components;
    const name = variable ?? other;
    if (byLeaves) return leafOrder(scene);
    if (name !== undefined) return late.named(name, other !== undefined);
    if (hasUmap && (umap === 0 || umap === 1)) {
      const both = late.ask("umap", {}, (sent: { columns: ColumnPayload[] }) =>
        sent.columns.map(decodeColumn),
      );
      return both ? both[umap] : both;
    }
    if (typeof component !== "number" || !(component in shares)) return null;
    const column = scene.components[component] ?? late.ask("component", { index: component }, decodeColumn);
    if (column) scene.components[component] = column;
    return column;
  }
}
