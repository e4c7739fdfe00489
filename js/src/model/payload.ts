/** What Python sends. A row's slot is its place among the rows that the browser holds, in leaf order. */

export interface TreePayload {
  left: Int32Array;
  right: Int32Array;
  heights: Float64Array;
  floor: number;
  /** The number of rows under each tip, where only the top of the tree is sent. */
  weights: Int32Array | null;
  /** A cut's clusters are numbered in the order of their nodes' keys. */
  keys: Int32Array;
  inversions: Int32Array;
  heightLabel: string;
  splitLabels: string[] | null;
  condensed?: CondensedPayload | null;
}

/** HDBSCAN's branches, children first; and from each of `positions` on, the radius at which rows leave. */
export type CondensedPayload = Record<"parents" | "starts" | "sizes" | "positions", Int32Array> &
  Record<"births" | "radii", Float64Array>;

export interface ColumnPayload {
  name: string;
  origin: number;
  values: Float32Array | Float64Array;
  /** The categories behind the codes 1, 2, ... */
  levels: string[] | null;
  nominal?: boolean;
}

export interface Annotation {
  name: string;
  /** Whether its groups are its own few values, rather than bins or a choice of many. */
  simple: boolean;
  groups: Uint8Array;
  names: string[];
  colors: string[];
}

/** Distances among `slots`, which stand for the leaves start..end: the upper triangle, in `unit`s. */
export interface Tile {
  start: number;
  end: number;
  slots: Int32Array;
  unit: number;
  values: Float32Array;
}

export interface Setting {
  keyword: string;
  label: string;
  value: unknown;
  choices: { value: unknown; label: string; group: string }[];
  control: "menu" | "number" | "switch" | "names";
  main: boolean;
}

export interface Header {
  method: string;
  methodLabel: string;
  /** The method, the measure and the preparation, in words. */
  description: string;
  takesK: boolean;
  refinable: boolean;
  /** The criterion of a method that finds its own k unless it is given one. */
  choosesKBy: string | null;
  size: string;
  leftOut: string;
  notes: string[];
  settings: Setting[];
  /** The choices that the main menus do not show. */
  chosen: { keyword: string; text: string }[];
  columns: ColumnRole[];
  rows: RowGroup[];
}

export interface ColumnRole {
  name: string;
  /** The label that the file gives it. */
  description: string;
  used: boolean;
  reason: string;
  canBeUsed: boolean;
  /** False for names, identifiers and earlier results, which "All" passes over. */
  isVariable: boolean;
  /** Empty unless they can be put in order. */
  levels: string[];
  isOrdered: boolean;
}

/** Rows that are left out for one reason, and the button that changes it. */
export interface RowGroup {
  keyword: string;
  text: string;
  names: string[];
  count: number;
  remedy: string | null;
}

export interface ScenePayload {
  generation: number;
  n: number;
  noun: string;
  header: Header;
  palette: string[];
  tree: TreePayload;
  /** A hierarchy of rows, one of sub-clusters, or a stand-in with one tip a cluster. */
  kind: "tree" | "subclusters" | "flat";
  /** Each slot's position in the user's table. */
  ids: Int32Array;
  /** Each slot's position in leaf order, where the rows are a sample. */
  positions: Int32Array | null;
  names: string[] | null;
  variables: ColumnPayload[];
  variableCount: number;
  components: {
    prefix: string;
    /** Whether Python can be asked for UMAP axes. */
    umap?: boolean;
    shares: Float64Array;
    columns: ColumnPayload[];
    /** Variables by components. */
    arrows: Float64Array | null;
  };
  annotations: Annotation[];
  /** Where the variables are a sequence: each one's place in it, and whether rows are compared by shape. */
  series: { positions: Float64Array; labels: string[]; byShape: boolean } | null;
  /** Whether the variables are an embedding of a column of text. */
  hasTexts: boolean;
  hasPlaces: boolean;
  hasSteps: boolean;
  distanceLabel: string;
  tile: Tile;
}

export interface CutPayload {
  k: number;
  /** Null where there is no straight line. */
  height: number | null;
  minSize: number;
  /** The nodes of clusters 1, 2, ... and their colours, where they do not follow from k. */
  nodes: Int32Array | null;
  colors: string[] | null;
  /** What the user chose, by node. */
  styles: Record<number, { name: string | null; color: string | null }>;
  /** Each slot's cluster number, and the rows of 0, 1, ..., where rows are reassigned after the cut. */
  labels: Int32Array | null;
  sizes: Int32Array | null;
}

/** Arrays are indexed by k - 1; `widths` holds one run of `slots.length` values a cut. */
export interface ScoreTable {
  scored: number;
  silhouette: Float64Array;
  wss: Float64Array;
  wssFromDistances: boolean;
  tied: Uint8Array;
  suggested: number[];
  slots: Int32Array;
  widths: Float32Array;
}

export interface CutScore {
  /** How many rows the mean silhouette is over. */
  scored: number;
  silhouette: number | null;
  wss: number;
  totalSs: number;
  tied: boolean;
  slots: Int32Array;
  widths: Float32Array | null;
}
