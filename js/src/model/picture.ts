/** How the analysis is shown. None of this changes a number; all of it outlives a reload. */

export interface Display {
  colorBy: string | null;
  horizontal: boolean;
  heightScale: "linear" | "rescaled" | "log" | "even";
  boxes: boolean;
  /** The annotations drawn as strips; null for the first few. */
  strips: string[] | null;
}

export const USUAL_DISPLAY: Display = {
  colorBy: null,
  horizontal: false,
  heightScale: "linear",
  boxes: false,
  strips: null,
};

export type Chosen = Record<string, unknown>;

export interface Picture extends Partial<Display> {
  /** The leaves in view, if not all are. */
  zoom?: [start: number, end: number] | null;
  /** What was chosen in each view. */
  views?: Record<string, Chosen>;
}
