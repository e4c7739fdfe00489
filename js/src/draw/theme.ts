import { clamp } from "./scale";
export interface Theme {
  dark: boolean;
  background: string;
  text: string;
  muted: string;
  /** Branches above the cut, and axes. */
  line: string;
  grid: string;
  accent: string;
  warning: string;
  /** From the nearest pairs to the farthest. */
  distances: string[];
  /** From low values through the mean to high ones. */
  diverging: string[];
}

export const LIGHT: Theme = {
  dark: false,
  background: "#ffffff",
  text: "#1f2430",
  muted: "#5f6773",
  line: "#8b929c",
  grid: "#e7e9ed",
  accent: "#1d63b0",
  warning: "#9a5a00",
  distances: ["#1b2238", "#414f75", "#8492b4", "#c9d1e2", "#f8f9fc"],
  diverging: ["#24508f", "#86add6", "#f5f5f3", "#eba07c", "#a92a2a"],
};

const DARK: Theme = {
  dark: true,
  background: "#111111",
  text: "#e6e8ec",
  muted: "#a3aab5",
  line: "#7d848f",
  grid: "#2e3137",
  accent: "#6cb2f5",
  warning: "#e8b25c",
  distances: ["#eef2fb", "#a6b3d2", "#5f6e96", "#303a58", "#141826"],
  diverging: ["#8cc0f5", "#3b6599", "#22242a", "#9c4a37", "#f7a17f"],
};

export function rgb(color: string): number[] {
  const value = Number.parseInt(color.slice(1), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

const luminance = ([r, g, b]: number[]) => (0.299 * r + 0.587 * g + 0.114 * b) / 255;

/** Black or white, whichever reads on this colour. */
export function inkOn(color: string): string {
  const linear = (value: number) => (value <= 10 ? value / 3295 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const [r, g, b] = rgb(color).map(linear);
  // WCAG's luminance. White reads better on colour, so it is used for as long as its contrast is 4.5.
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.183 ? "#000000" : "#ffffff";
}

export function hex(channels: Iterable<number>): string {
  return `#${Array.from(channels, (value) => value.toString(16).padStart(2, "0")).join("")}`;
}

function blend(stops: string[], share: number): number[] {
  const along = clamp(share, 0, 1) * (stops.length - 1);
  const stop = Math.min(Math.floor(along), stops.length - 2);
  const [from, to] = [rgb(stops[stop]), rgb(stops[stop + 1])];
  return from.map((value, i) => Math.round(value + (to[i] - value) * (along - stop)));
}

/** 256 opaque pixels running through the stops. */
export function ramp(stops: string[]): Uint32Array {
  const pixels = Array.from({ length: 256 }, (_, i) => [...blend(stops, i / 255), 255]);
  return new Uint32Array(Uint8Array.from(pixels.flat()).buffer);
}

/** The colour at a share of the way through the stops. */
export function rampColor(stops: string[], share: number): string {
  return hex(blend(stops, share));
}

/** Gives an element a background, and the text that reads on it. */
export function tint({ style, dataset }: HTMLElement, background: string): void {
  dataset.tint = background;
  Object.assign(style, { background, color: inkOn(background) });
}

/** Follows whatever the element sits on, which works in any host without knowing its class names. */
export function themeBehind(element: Element): Theme {
  let behind: Element | undefined = element;
  while (behind) {
    behind = behind.parentElement ?? (behind.getRootNode() as ShadowRoot).host;
    const background = behind ? getComputedStyle(behind).backgroundColor : "";
    const channels = background.startsWith("rgb") ? (background.match(/[\d.]+/g) ?? []).map(Number) : [];
    if (channels.length && (channels[3] ?? 1) > 0.5) {
      return { ...(luminance(channels) < 0.5 ? DARK : LIGHT), background };
    }
  }
  return LIGHT;
}
