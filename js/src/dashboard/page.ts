/** What Python says of the visitor's table: the twin of `app/page.py`. */

import type { Option } from "../draw/controls";
import type { Setting } from "../model/payload";

export type Step = "open" | "check" | "explore";

export interface Offer {
  /** In bytes. */
  limit: number;
  examples: { name: string; title: string; text: string }[];
}

export interface Column {
  name: string;
  description: string;
  kind: string;
  used: boolean;
  empty: number;
  reason: string;
}

export interface Table {
  size: string;
  notes: string[];
  headings: string[];
  rows: string[][];
  columns: Column[];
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
