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

/** A copy that tells `keep` of all its choices whenever one is assigned. */
export function reporting(first: Chosen, keep: (chosen: Chosen) => void): Chosen {
  const set = (chosen: Chosen, key: string, value: unknown) => {
    chosen[key] = value;
    keep({ ...chosen });
    return true;
  };
  return new Proxy({ ...first }, { set });
}

/** The part of some choices that is a display. */
export function displayIn(chosen: Chosen): Display {
  const entries = Object.entries(USUAL_DISPLAY).map(([key, usual]) => [key, chosen[key] ?? usual]);
  return Object.fromEntries(entries);
}

export interface Picture extends Partial<Display> {
  /** The leaves in view, if not all are. */
  zoom?: [start: number, end: number] | null;
  /** What was chosen in each view. */
  views?: Record<string, Chosen>;
}
