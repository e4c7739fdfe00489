import { annotationGrouping, Clustering, type Grouping } from "./clustering";
import { type Host, newLane, type Refusal } from "./host";
import type { Annotation, CutPayload, CutScore, ScenePayload, ScoreTable } from "./payload";
import { type Chosen, type Display, displayIn, type Picture, reporting, USUAL_DISPLAY } from "./picture";
import { Scene } from "./scene";
import { Scores } from "./scores";
import { Selection } from "./selection";

export type Topic =
  "scene" | "cut" | "line" | "scores" | "selection" | "hover" | "viewport" | "display" | "status";

export type Span = [start: number, end: number];

interface Hover {
  slots: number[];
  /** Set when a whole branch is meant; `slots` is then a sample of it. */
  leaves?: Span;
}

interface Status {
  progress: [label: string, fraction: number] | null;
  error: string | null;
  remedies?: string[];
  configuring: boolean;
  /** How many steps can be undone, and redone. */
  steps: number[];
  /** Whether the user has chosen k. */
  kIsSet?: boolean;
  /** Set once a page that had Python has lost it. */
  pythonLost?: boolean;
}

const MOST_HOVERED = 150;
const FEWEST_LEAVES = 4;
const SCORE_DELAY_MS = 80;

/** The one state behind every view. "cut" announces new clusters; "line" any move of the cut line. */
export class Store {
  scene!: Scene;
  scores!: Scores;
  clustering!: Clustering;
  height = 0;
  selection: Selection | null = null;
  /** True while a brush or a lasso is still moving. */
  selecting = false;
  hover: Hover | null = null;
  /** The k that the indices voted for, once a view has asked them. */
  votedK: number | null = null;
  viewport: Span = [0, 1];
  status: Status = { progress: null, error: null, configuring: false, steps: [0, 0] };
  private readonly listeners = new Set<{ topics: Topic[]; call: () => void }>();
  private ownDisplay = USUAL_DISPLAY;
  private views: Record<string, Chosen> = {};
  private wantsExact = false;
  private configurations = 0;
  private scoreTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly host: Host) {}

  /** Every listener also hears of a new scene. */
  on(topics: Topic[], call: () => void, signal: AbortSignal): void {
    const listener = { topics: [...topics, "scene" as const], call };
    this.listeners.add(listener);
    signal.addEventListener("abort", () => this.listeners.delete(listener));
  }

  private emit(topic: Topic): void {
    for (const { topics, call } of this.listeners) if (topics.includes(topic)) call();
  }

  /** The k of the cut. Fewer clusters may remain, once small ones are set aside. */
  get k(): number {
    return this.clustering.cut.k as number;
  }

  /** Whether the clusters are those under the cut line, rather than edited branch by branch. */
  get isStraight(): boolean {
    return !this.clustering.cut.nodes;
  }

  /** Whether the tree lies on its side. While there is no tree, that choice waits. */
  get isHorizontal(): boolean {
    return this.display.horizontal && !this.scene.isFlat;
  }

  get grouping(): Grouping {
    const annotation = this.scene.payload.annotations.find(({ name }) => name === this.display.colorBy);
    return annotation ? annotationGrouping(annotation) : this.clustering;
  }

  load(payload: ScenePayload, scores: ScoreTable, cut: CutPayload): void {
    this.scene = new Scene(payload);
    this.scores = new Scores(scores);
    this.clustering = new Clustering(this.scene, cut.k, cut);
    this.height = cut.height ?? this.scene.tree.heightOfCut(Math.max(cut.k, 1));
    this.selection = this.hover = this.votedK = null;
    this.wantsExact = false;
    this.viewport = [0, payload.n];
    this.status = { ...this.status, error: null };
    this.emit("scene");
    this.fetchAnnotations(this.ownDisplay);
    this.fetchScoreSoon();
  }

  showScores(table: ScoreTable): void {
    this.scores = new Scores(table);
    this.emit("scores");
    this.fetchScoreSoon();
  }

  showVote(k: number | null): void {
    this.votedK = k;
    this.emit("scores");
  }

  showCut(cut: CutPayload): void {
    const look = ({ k, minSize, nodes, colors, styles, labels }: Partial<CutPayload>) =>
      JSON.stringify([k, minSize, nodes, colors, styles, Boolean(labels)]);
    this.height = cut.height ?? this.height;
    if (look(cut) !== look(this.clustering.cut)) {
      this.clustering = new Clustering(this.scene, cut.k, cut);
      this.emit("cut");
      this.fetchScoreSoon();
    }
    this.emit("line");
  }

  /** A straight cut. The line rests in the middle of k's gap unless a height is given. */
  cut(wanted: number, at?: number, settled = true): void {
    const { tree, isFlat } = this.scene;
    if (isFlat) {
      this.configure({ k: wanted });
      return;
    }
    const k = Math.max(1, Math.min(wanted, tree.tips));
    const height = at ?? tree.heightOfCut(k);
    const current = this.clustering.cut as CutPayload;
    const anew = k !== this.k || !this.isStraight;
    this.showCut({
      ...current,
      k,
      height,
      ...(anew && { nodes: null, colors: null, labels: null, sizes: null }),
    });
    this.host.share("cut", { k, height, settled }, settled);
  }

  /** Replace estimated silhouettes by exact ones. */
  makeExact(): void {
    this.wantsExact = true;
    if (this.scene.isTree) this.host.command("complete");
    else this.fetchScoreSoon();
  }

  showSelection(selection: Selection | null): void {
    if (selection === this.selection) return;
    this.selection = selection;
    this.emit("selection");
  }

  select(selection: Selection | null, settled = true, leaves?: Span): void {
    this.selecting = !settled;
    this.showSelection(selection);
    const { ids } = this.scene.payload;
    const slots = selection?.slots ?? new Int32Array();
    this.host.share("selection", leaves ? { leaves } : { rows: slots.map((slot) => ids[slot]) }, settled);
  }

  selectLeaves([start, end]: Span, settled = true): void {
    const [first, last] = [this.scene.slotsBefore(start), this.scene.slotsBefore(end)];
    this.select(new Selection(this.scene, (slot) => slot >= first && slot < last, end - start), settled, [
      start,
      end,
    ]);
  }

  selectCluster(group: number): void {
    const { clustering, scene } = this;
    const selection = new Selection(
      scene,
      (slot) => clustering.groups[slot] === group,
      clustering.size(group),
    );
    this.selecting = false;
    this.showSelection(selection);
    this.host.share("selection", { cluster: group + 1 }, true);
  }

  /** A click on a row, or on nothing. With `extend` the row is added or removed. */
  selectRow(clicked: number | null, extend: boolean): void {
    const kept = extend ? this.selection : null;
    const left = new Selection(this.scene, (slot) => (slot === clicked) !== (kept?.has(slot) ?? false));
    this.select(left.slots.length ? left : null);
  }

  /** Python knows only the hovered row, so its word leaves a pair or a branch as it is if they agree. */
  showHoveredRow(row: number | null): void {
    if (row === this.hoveredRow) return;
    const slot = row === null ? -1 : this.scene.payload.ids.indexOf(row);
    this.hover = slot < 0 ? null : { slots: [slot] };
    this.emit("hover");
  }

  private get hoveredRow(): number | null {
    return this.hover && !this.hover.leaves ? this.scene.payload.ids[this.hover.slots[0]] : null;
  }

  hoverRows(...slots: number[]): void {
    this.setHover(slots.length ? { slots } : null);
  }

  hoverLeaves(leaves: Span): void {
    const [first, last] = leaves.map((position) => this.scene.slotsBefore(position));
    const length = Math.min(last - first, MOST_HOVERED);
    const slots = Array.from({ length }, (_, i) => first + Math.floor((i * (last - first)) / length));
    this.setHover({ slots, leaves });
  }

  private setHover(hover: Hover | null): void {
    if (JSON.stringify(hover) === JSON.stringify(this.hover)) return;
    this.hover = hover;
    this.emit("hover");
    this.host.share("hover", { row: this.hoveredRow }, hover === null);
  }

  /** Show about these leaves, within the tree's ends. Returns whether anything moved. */
  view(start: number, end: number): boolean {
    const { n, slots } = this.scene;
    const fewest = this.scene.isSample ? (50 * n) / slots : FEWEST_LEAVES;
    const span = Math.min(Math.max(end - start, fewest), n);
    const first = Math.max(0, Math.min((start + end - span) / 2, n - span));
    if (first === this.viewport[0] && first + span === this.viewport[1]) return false;
    this.viewport = [first, first + span];
    this.emit("viewport");
    this.sharePicture(false);
    return true;
  }

  zoom(factor: number, around = (this.viewport[0] + this.viewport[1]) / 2): boolean {
    const [start, end] = this.viewport.map((edge) => around + (edge - around) / factor);
    return this.view(start, end);
  }

  get isZoomed(): boolean {
    return this.viewport[1] - this.viewport[0] < this.scene.n - 1e-6;
  }

  get display(): Display {
    return this.ownDisplay;
  }

  setDisplay(change: Partial<Display>): void {
    this.ownDisplay = { ...this.ownDisplay, ...change };
    this.emit("display");
    this.sharePicture();
  }

  /** This store for a single view, whose display is among its own choices. */
  displayedBy(chosen: Chosen, signal: AbortSignal): Store {
    const own = {
      display: displayIn(chosen),
      setDisplay: (change: Partial<Display>) => {
        own.display = displayIn(Object.assign(chosen, change));
        this.emit("display");
      },
    };
    this.on([], () => this.fetchAnnotations(own.display), signal);
    this.fetchAnnotations(own.display);
    return new Proxy(this, { get: (store, key, view) => Reflect.get(key in own ? own : store, key, view) });
  }

  /** This store as it is now, for a figure: it never changes, and nothing is hovered. */
  still(host: Host): Store {
    const status = { ...this.status, error: null, progress: null };
    const apart = { host, status, hover: null, listeners: new Set(), ownDisplay: this.display };
    const copy: Store = Object.assign(new Store(host), this, apart);
    copy.fetchAnnotations(copy.display);
    return copy;
  }

  /** Python may name any column, and a scene comes with only a few. */
  private fetchAnnotations({ colorBy, strips }: Display): void {
    const { scene } = this;
    const held = (name: string) => scene.payload.annotations.some((each) => each.name === name);
    const names = [colorBy ?? [], strips ?? []].flat().filter((name) => !held(name));
    if (!names.length || !this.host.hasPython) return;
    this.request<{ annotations: Annotation[] }>("annotations", { names }, newLane("annotations")).then(
      (sent) => {
        if (!sent) return;
        scene.payload.annotations.push(...sent.annotations.filter(({ name }) => !held(name)));
        this.emit("display");
      },
    );
  }

  /** The choices of some of the explorer's views. With a `signal`, they follow those that Python makes. */
  choicesAt(place: string, signal?: AbortSignal): Chosen {
    const chosen = reporting(this.views[place], (all) => {
      this.views = { ...this.views, [place]: all };
      this.sharePicture(false);
    });
    const follow = () => {
      for (const [key, value] of Object.entries(this.views[place] ?? {}))
        Reflect.defineProperty(chosen, key, { value, writable: true, enumerable: true });
    };
    if (signal) this.on(["display"], follow, signal);
    return chosen;
  }

  showPicture({ zoom, views = {}, ...display }: Picture): void {
    [this.ownDisplay, this.views] = [displayIn(display), views];
    this.fetchAnnotations(this.display);
    if (zoom) this.view(...zoom);
    this.emit("display");
  }

  private sharePicture(settled = true): void {
    const { ownDisplay, views } = this;
    this.host.share("display", { ...ownDisplay, views, zoom: this.isZoomed ? this.viewport : null }, settled);
  }

  setStatus(change: Partial<Status>): void {
    this.status = { ...this.status, ...("error" in change && { remedies: [] }), ...change };
    this.emit("status");
  }

  showPythonLost(pythonLost: boolean): void {
    this.setStatus({ pythonLost, progress: null, configuring: false });
    this.emit("scores");
    this.fetchScoreSoon();
  }

  /** Ask Python about the current scene. Null if it failed, was superseded, or the scene has changed. */
  async request<Result>(name: string, args: object, lane?: string): Promise<Result | null> {
    const { scene } = this;
    try {
      const result = await this.host.request<Result>(name, args, lane);
      return scene === this.scene ? result : null;
    } catch (error) {
      const { message, remedies } = error as Refusal;
      if (!this.status.pythonLost) this.setStatus({ error: message, remedies });
      return null;
    }
  }

  /** Change the cut or a cluster through Python. Whatever was wrong with the last attempt is past. */
  edit(name: "toggle" | "min_size" | "name" | "color", args: object): Promise<unknown> {
    this.setStatus({ error: null });
    return this.request(name, args);
  }

  /** Cluster again, by default with some keywords changed. A failure shows its reason and changes nothing. */
  async configure(change: object, name = "configure"): Promise<void> {
    const mine = ++this.configurations;
    this.setStatus({ configuring: true, error: null });
    await this.request(name, change);
    if (mine === this.configurations) this.setStatus({ configuring: false });
  }

  private fetchScoreSoon(): void {
    clearTimeout(this.scoreTimer);
    const { scene, scores, clustering } = this;
    const affordable = scene.isSample && !this.wantsExact ? 0 : scene.n;
    const wanted = scores.wanted(clustering, scene.isTree ? scores.table.scored : affordable);
    if (!wanted) return;
    this.scoreTimer = setTimeout(async () => {
      const score = await this.request<CutScore>("score", wanted);
      if (!score || clustering !== this.clustering) return;
      this.scores.add(clustering, score);
      this.emit("scores");
      this.fetchScoreSoon();
    }, SCORE_DELAY_MS);
  }
}
