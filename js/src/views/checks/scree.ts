import { AXIS_BOTTOM, AXIS_LEFT, CountAxis, paintAxes } from "../../draw/axes";
import { formatNumber, formatPercent } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { Scale } from "../../draw/scale";
import type { TipLine } from "../../draw/target";
import type { Theme } from "../../draw/theme";

type Rule = "kaiser" | "parallel" | "optimal_coordinates" | "acceleration";

export interface Scree {
  names: string[];
  lines: Record<"eigenvalue" | "explained" | "cumulative", Float64Array> &
    Partial<Record<Rule, Float64Array>>;
  retained: Partial<Record<Rule, number>>;
  of: number;
}

export const RULES: { rule: Rule; label: string; dash?: number[]; color(theme: Theme): string }[] = [
  { rule: "kaiser", label: "Kaiser", dash: [6, 4], color: (theme) => theme.muted },
  { rule: "parallel", label: "Parallel analysis", dash: [], color: (theme) => theme.warning },
  { rule: "optimal_coordinates", label: "Optimal coordinates", dash: [2, 3], color: (theme) => theme.text },
  { rule: "acceleration", label: "Acceleration factor", color: (theme) => theme.text },
];

/** Eigenvalues against the line of each rule. A click keeps the components up to there. */
export function screePlot(
  context: Context,
  state: () => { scree: Scree | null; count: number },
  keep: (count: number) => void,
): Plot {
  const plot: Plot = new Plot(context, "Scree plot", [{ topics: [], paint }]);

  function axes({ names, lines, of }: Scree): [CountAxis, Scale] {
    const title = names.length < of ? `Component (the first ${names.length} of ${of})` : "Component";
    const highest = Math.max(lines.eigenvalue[0], lines.parallel?.[0] ?? 0);
    return [
      new CountAxis(1, names.length, [AXIS_LEFT, plot.width - 8], title),
      new Scale(0, 1.08 * highest, plot.height - AXIS_BOTTOM, 6),
    ];
  }

  /** On screen, the rules' buttons are their key. */
  function paintRules(painter: Painter, { retained }: Scree, x: number, top: number): void {
    const { theme } = context;
    RULES.filter(({ rule }) => retained[rule] !== undefined).forEach(
      ({ rule, label, dash, color }, place) => {
        const y = top + 15 * place;
        if (dash) painter.path([x, y, x + 22, y], { stroke: color(theme), width: 1.3, dash });
        else painter.circle(x + 11, y, 5, { stroke: theme.text, width: 1.2 });
        painter.text(`${label}: ${retained[rule]}`, x + 28, y, { color: theme.text, halo: theme.background });
      },
    );
  }

  function paint(painter: Painter): void {
    const { theme } = context;
    const { scree, count } = state();
    if (!scree) return;
    const [numbers, up] = axes(scree);
    const [across, { lines, retained }] = [numbers.scale, scree];
    paintAxes(painter, numbers, { scale: up, title: "Eigenvalue" }, theme);
    painter.rect(across.from, up.to, count * across.step, up.length, theme.accent, 0.08);
    const points = (values: Float64Array) =>
      [...values].flatMap((y, i) => [across.pixel(i + 1), up.pixel(y)]);
    painter.clipped({ x: across.from, y: up.to, width: across.length, height: up.length + 1 }, () => {
      for (const { rule, dash, color } of RULES) {
        const line = lines[rule]?.filter((value) => !Number.isNaN(value));
        if (dash && line) painter.path(points(line), { stroke: color(theme), width: 1.3, dash });
      }
    });
    if (context.forPrint) paintRules(painter, scree, across.to - 170, up.to + 12);
    painter.path(points(lines.eigenvalue), { stroke: theme.accent, width: 2 });
    lines.eigenvalue.forEach((value, i) => {
      const [x, y] = [across.pixel(i + 1), up.pixel(value)];
      const fill = i < count ? theme.accent : theme.background;
      painter.circle(x, y, 3.6, { fill, stroke: theme.accent, width: 1.5 });
      if (i && i === retained.acceleration) painter.circle(x, y, 7.5, { stroke: theme.text, width: 1.2 });
      if (i < count && across.step >= 28) {
        const share = formatPercent(lines.explained[i], 0);
        painter.text(share, x + 8, y - 9, { color: theme.text, size: 10, halo: theme.background });
      }
    });
  }

  const placeAt = (scree: Scree, { x }: Point) => axes(scree)[0].nearest(x) - 1;

  plot.listen({
    hover(point) {
      const { scree } = state();
      if (!scree) return null;
      const [place, { lines }] = [placeAt(scree, point), scree];
      return {
        title: scree.names[place],
        lines: [
          ["Eigenvalue", formatNumber(lines.eigenvalue[place], 4)],
          ["Explained", formatPercent(lines.explained[place])],
          ["Cumulative", formatPercent(lines.cumulative[place])],
          ...RULES.flatMap(({ rule, label }): TipLine[] => {
            const value = lines[rule]?.[place] ?? Number.NaN;
            return Number.isNaN(value) ? [] : [[label, formatNumber(value, 4)]];
          }),
        ],
      };
    },
    click(point) {
      const { scree } = state();
      if (scree) keep(placeAt(scree, point) + 1);
    },
  });
  plot.element.style.cursor = "pointer";
  return plot;
}
