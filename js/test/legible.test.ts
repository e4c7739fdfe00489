import { expect, it, vi } from "vitest";
import { BrokenScale, extentOf } from "../src/draw/broken-scale";
import { formatFixed } from "../src/draw/format";
import { shortener } from "../src/draw/names";
import { decodeColumn } from "../src/model/scene";

// Every letter is one pixel wide.
vi.stubGlobal("document", {
  createElement: () => ({
    getContext: () => ({ measureText: (text: string) => ({ width: [...text].length }) }),
  }),
});

const short = (names: string[], room: number) => names.map(shortener(names, room));

function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

it("drops only what names share", () => {
  expect(short(["sales_2017_total", "sales_2018_total", "age"], 11)).toEqual([
    "sales_2017…",
    "sales_2018…",
    "age",
  ]);
  expect(short(["sales_2017_total", "sales_2018_total"], 7)).toEqual(["…2017…", "…2018…"]);
  expect(short(["meanRadiusOfCell", "meanTextureOfCell"], 9)).toEqual(["…Radius…", "…Texture…"]);
});

it("keeps a shared word without which a name could be another", () => {
  const names = ["North Carolina", "South Carolina", "North Dakota", "South Dakota"];
  expect(short(names, 11).map((label) => label.slice(0, 5))).toEqual(["North", "South", "North", "South"]);
});

it("gives different names different labels that fit", () => {
  const random = seeded(7);
  const pick = (words: string[]) => words[Math.floor(random() * words.length)];
  for (let trial = 0; trial < 300; trial++) {
    const [joint, room] = [pick(["_", " ", "", "."]), 14 + Math.floor(random() * 12)];
    const parts = [
      ["household", "売上高の合計"],
      ["income", "expenditure"],
      ["2017", "2018", "2027"],
      ["total", "mean"],
    ];
    const varied = parts.map((words) => (random() < 0.6 ? words : words.slice(0, 1)));
    const names = [...new Set(Array.from({ length: 12 }, () => varied.map(pick).join(joint)))];
    const labels = short(names, room);
    expect(new Set(labels).size, `${room}: ${labels}`).toBe(names.length);
    for (const label of labels) expect([...label].length).toBeLessThanOrEqual(room);
  }
});

const scaleOf = (values: number[]) =>
  BrokenScale.over(
    extentOf(decodeColumn({ name: "", origin: 0, values: Float64Array.from(values), levels: null })),
    [300, 0],
  );

it("breaks an axis before far values, and keeps their order", () => {
  const random = seeded(3);
  const bulk = Array.from({ length: 200 }, random);
  for (const far of [[50], [-50], [-1e3, 30, 1e9]]) {
    const scale = scaleOf([...bulk, ...far, Number.NaN]);
    expect(scale.pixel(0) - scale.pixel(1)).toBeGreaterThan(220);
    const sorted = [...bulk, ...far].sort((a, b) => b - a);
    const pixels = sorted.map((value) => scale.pixel(value));
    expect(pixels).toEqual(pixels.toSorted((a, b) => a - b));
    expect([pixels[0], pixels.at(-1)].map((pixel) => Math.abs(Math.round(pixel as number)))).toEqual([
      0, 300,
    ]);
    for (const value of far) expect(scale.value(scale.pixel(value)) / value).toBeCloseTo(1);
  }
});

it("leaves a rare answer, a second group and a short column unbroken", () => {
  const zeros = Array<number>(99).fill(0);
  const twoGroups = zeros.map((_, i) => (i < 80 ? i : 1000 + i));
  for (const values of [[...zeros, 1], twoGroups, [1, 2, 3, 1000]])
    expect(scaleOf(values).breaks).toEqual([]);
});

it("writes a true minus sign, and no negative zero", () => {
  const values = [-0.004, -0.256, 0.5, 1234.5, Number.NaN, null];
  expect(values.map((value) => formatFixed(value))).toEqual(["0.00", "−0.26", "0.50", "1234.50", "–", "–"]);
  expect(formatFixed(-0.004, 3)).toBe("−0.004");
});
