import { tickStep, ticks } from "d3-array";
import { format, precisionFixed } from "d3-format";

export const formatCount = format(",");

/** About `digits` significant digits, without dropping any of a whole number's. Four may be a year: no comma. */
export function formatNumber(value: number, digits = 3): string {
  const size = Math.abs(value);
  if (Number.isNaN(value)) return "missing";
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return format(`.${digits - 1}~e`)(value);
  return format((size < 9999.5 ? "" : ",") + (size >= 10 ** (digits - 1) ? ".0f" : `.${digits}~r`))(value);
}

/** As few characters as will do: 6.5M, 0.04, 2e-7. */
export function formatBriefly(value: number, digits: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 0.001 || size >= 1e15)) return format(".0e")(value);
  return size >= 1e4 ? format(`.${digits}~s`)(value).replace("G", "B") : formatNumber(value, digits);
}

/** With a true minus sign, and none before a value that rounds to 0. */
export function formatFixed(value: number | null, decimals = 2): string {
  return value === null || Number.isNaN(value) ? "–" : format(`.${decimals}f`)(value);
}

export const formatShare = format(".0%");
export const formatSigned = (value: number) => format(Math.abs(value) < 10 ? "+.2f" : "+,.0f")(value);

export function formatMean(value: number | null, isShare: boolean, digits = 3): string {
  return value === null ? "–" : isShare ? formatShare(value) : formatNumber(value, digits);
}

export function formatP(p: number | null): string {
  return p === null ? "–" : p < 0.001 ? "< 0.001" : p.toFixed(3);
}

export function formatPercent(share: number, decimals = 1): string {
  return `${(100 * share).toFixed(decimals)}%`;
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export interface Tick {
  value: number;
  label: string;
}

/** Round values between two ends, with short labels that still differ from each other. */
export function roundTicks(min: number, max: number, count: number): Tick[] {
  if (!(max > min)) return [{ value: min, label: formatNumber(min) }];
  const step = tickStep(min, max, count);
  const size = Math.max(Math.abs(min), Math.abs(max));
  const digits = Math.floor(Math.log10(size)) - Math.floor(Math.log10(step)) + 1;
  let specifier = `.${precisionFixed(step)}f`;
  // A minus sign takes the room of a fifth digit.
  if (size >= 1e4 || min <= -1e3) specifier = `.${digits}~s`;
  if (size < 1e-3 || size >= 1e15) specifier = `.${Math.max(digits - 1, 0)}~e`;
  const label = (value: number) => (value ? format(specifier)(value).replace("G", "B") : "0");
  return ticks(min, max, count).map((value) => ({ value, label: label(value) }));
}
