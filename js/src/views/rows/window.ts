/** The stretch of the user's rows that the browser holds, asked for again as the table scrolls. */

import type { Context } from "../../draw/plot";
import { newLane } from "../../model/host";

export type Sort = { column: string } | { own: "name" | "cluster" | "silhouette" };

export interface Query {
  sort: Sort | null;
  descending: boolean;
  search: string;
  only: "selection" | number | null;
  columns: string[] | null;
}

export interface RowWindow {
  first: number;
  /** How many rows match the query, and how many columns the table has. */
  count: number;
  of: number;
  corner: string;
  /** Widths are in letters. */
  headings: { name: string; isText: boolean; width: number }[];
  nameWidth: number;
  /** For each row: its position in the table, and in leaf order or -1, and its cluster's number. */
  rows: Int32Array;
  leaves: Int32Array;
  clusters: Int32Array;
  names: string[];
  cells: string[][];
}

const MARGIN = 80;
const NEAR_EDGE = 30;

export class RowSource {
  held: RowWindow | null = null;
  /** Whether `held` answers an earlier query. */
  isStale = true;
  refusal: string | null = null;
  private readonly lane = newLane("rows");
  private asked = 0;
  private isWaiting = false;

  constructor(
    private readonly context: Context,
    private readonly query: () => Query,
    private readonly changed: () => void,
  ) {
    context.signal.addEventListener("abort", () => context.store.host.withdraw(this.lane));
  }

  /** The answer that is on its way no longer counts either. */
  forget(): void {
    Object.assign(this, { isStale: true, isWaiting: false, refusal: null, asked: this.asked + 1 });
  }

  /** One question at a time, so that a long scroll never queues them. */
  async need(first: number, end: number): Promise<void> {
    const { held } = this;
    const covers =
      held &&
      held.first <= Math.max(first - NEAR_EDGE, 0) &&
      held.first + held.rows.length >= Math.min(end + NEAR_EDGE, held.count);
    if (this.isWaiting || this.refusal || (covers && !this.isStale)) return;
    const mine = ++this.asked;
    this.isWaiting = true;
    const from = Math.max(first - MARGIN, 0);
    const args = { first: from, count: end + MARGIN - from, ...this.query() };
    const found = await this.context.store.host
      .request<RowWindow>("row window", args, this.lane)
      .catch((error: Error) => error);
    if (mine !== this.asked) return;
    this.isWaiting = false;
    if (found instanceof Error || !found) this.refusal = found?.message ?? "Cancelled.";
    else [this.held, this.isStale] = [found, false];
    this.changed();
  }
}
