import { bisectRight } from "d3-array";
import type { Annotation, CutPayload } from "./payload";
import type { Scene } from "./scene";

/** What rows are coloured by: clusters, or the categories of an annotation. Groups count from 0. */
export interface Grouping {
  readonly count: number;
  readonly groups: Int32Array | Uint8Array;
  color(group: number): string;
  name(group: number): string;
}

export function annotationGrouping({ groups, names, colors }: Annotation): Grouping {
  return { count: names.length, groups, color: (group) => colors[group], name: (group) => names[group] };
}

/** The group of rows that belong to no cluster. */
export const NOISE = -1;

const NOISE_COLOR = "#9aa0a6";

/** The clusters of one cut. Group g is cluster number g + 1; leaves under none of them are noise. */
export class Clustering implements Grouping {
  readonly count: number;
  /** Each group's node. */
  readonly nodes: Int32Array;
  /** The groups in leaf order, and where each begins. */
  readonly inLeafOrder: Int32Array;
  private readonly starts: Int32Array;
  private bySlot?: Int32Array;

  constructor(
    private readonly scene: Scene,
    k: number,
    readonly cut: Partial<CutPayload> = {},
  ) {
    const { tree } = scene;
    const { keys } = tree.payload;
    const { nodes: listed, minSize = 1 } = cut;
    const ordered = listed
      ? listed.toSorted((a, b) => tree.starts[a] - tree.starts[b] || tree.sizes[a] - tree.sizes[b])
      : tree.cutNodes(k).filter((node) => minSize === 1 || tree.sizes[node] >= minSize);
    const sortedKeys = ordered.map((node) => keys[node]).sort();
    const places = new Map(listed && Array.from(listed, (node, group) => [node, group]));
    this.count = ordered.length;
    this.starts = ordered.map((node) => tree.starts[node]);
    this.inLeafOrder = ordered.map((node) => places.get(node) ?? bisectRight(sortedKeys, keys[node]) - 1);
    this.nodes = new Int32Array(this.count);
    this.inLeafOrder.forEach((group, place) => {
      this.nodes[group] = ordered[place];
    });
  }

  /** Each slot's group. */
  get groups(): Int32Array {
    if (!this.bySlot) {
      const { scene, cut } = this;
      this.bySlot = cut.labels?.map((number) => number - 1) ?? new Int32Array(scene.slots).fill(NOISE);
      for (let group = 0; !cut.labels && group < this.count; group++) {
        const node = this.nodes[group];
        this.bySlot.fill(
          group,
          scene.slotsBefore(scene.tree.starts[node]),
          scene.slotsBefore(scene.tree.end(node)),
        );
      }
    }
    return this.bySlot;
  }

  color(group: number): string {
    if (group === NOISE) return NOISE_COLOR;
    const { palette } = this.scene.payload;
    return (
      this.cut.styles?.[this.nodes[group]]?.color ??
      this.cut.colors?.[group] ??
      palette[group % palette.length]
    );
  }

  /** The cluster's number. */
  name(group: number): string {
    return String(group + 1);
  }

  /** The name that the user gave it, if any. */
  givenName(group: number): string | null {
    return this.cut.styles?.[this.nodes[group]]?.name ?? null;
  }

  title(group: number): string {
    return group === NOISE ? "Noise" : (this.givenName(group) ?? `Cluster ${group + 1}`);
  }

  size(group: number): number {
    const { sizes } = this.scene.tree;
    if (this.cut.sizes) return this.cut.sizes[group + 1];
    return group === NOISE
      ? this.nodes.reduce((rest, node) => rest - sizes[node], this.scene.n)
      : sizes[this.nodes[group]];
  }

  span(group: number): [start: number, end: number] {
    return this.scene.tree.span(this.nodes[group]);
  }

  /** The cluster whose branch holds a position in leaf order. */
  groupAt(position: number): number {
    const group = this.inLeafOrder[bisectRight(this.starts, position) - 1];
    return group !== undefined && position < this.scene.tree.end(this.nodes[group]) ? group : NOISE;
  }

  /** The cluster that holds the whole of a node. */
  groupHolding(node: number): number {
    const { tree } = this.scene;
    const group = this.groupAt(tree.starts[node]);
    return group !== NOISE && tree.end(node) <= tree.end(this.nodes[group]) ? group : NOISE;
  }

  /** The cluster of the row at a position, which a method that reassigns rows may take off its branch. */
  labelAt(position: number): number {
    return this.cut.labels ? this.groups[this.scene.slotAt(position)] : this.groupAt(position);
  }

  /** Equal for equal clusters, whatever their names and colours. */
  get key(): string {
    const { nodes, k, minSize, labels } = this.cut;
    return `${nodes ?? k} ${minSize} ${Boolean(labels)}`;
  }
}
