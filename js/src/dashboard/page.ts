/** What Python says of the visitor's table: the twin of `app/page.py`. */

import type { Option } from "../draw/controls";
import type { ColumnRole, RowGroup, Setting } from "../model/payload";

export type Step = "open" | "check" | "explore" | "score";

export interface Offer {
  /** In bytes. */
  limit: number;
  examples: { name: string; title: string; text: string }[];
  /** Whether `clusterwidgets` serves the page, and keeps the work through a reload. */
  isApp: boolean;
}

/** Work that was put aside when another file was opened. */
export interface Earlier {
  title: string;
  text: string;
}

export interface Column extends ColumnRole {
  kind: string;
  empty: number;
  /** Whether its order is the page's question. */
  isAsked: boolean;
}

export interface Table {
  size: string;
  notes: string[];
  headings: string[];
  rows: string[][];
  columns: Column[];
  leftOut: RowGroup[];
  holds: string;
  mayBeMatrix: boolean;
  method: string | null;
  methods: Option<string | null>[];
  plan: string[];
}

export interface Page {
  name: string;
  sheets: string[];
  sheet: string | null;
  reading: Setting[];
  table: Table | null;
  /** Why there is no table, or why it cannot be clustered as it stands. */
  problem: string | null;
  /** Whether that is only because the file can be read in several ways. */
  isQuestion: boolean;
  /** The labels of its remedies. */
  answers: string[];
}

export type Send = (message: { type: string; [key: string]: unknown }) => void;

/** The twin of `app/new_file.py`. */
export interface Scored
  extends Pick<Page, "name" | "sheets" | "sheet" | "problem" | "isQuestion" | "answers"> {
  notes: string[];
  found: Found | null;
}

export interface Found {
  summary: string[];
  shares: { title: string; color: string | null; rows: number; before: number; now: number }[];
  sharesNotes: string[];
  shiftsNote: string;
  shifts: string[][];
  doubtful: string[][];
}
