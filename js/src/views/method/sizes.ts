/** For clusters that were given, and so have no setting to show: how large each is. */

import { range } from "d3-array";
import { formatCount } from "../../draw/format";
import type { Painter } from "../../draw/painter";
import { type Context, Plot, type Point } from "../../draw/plot";
import { fitted, textWidth } from "../../draw/text";

const [SIDE, TOP, BOTTOM, WIDEST] = [44, 22, 30, 64];

export function sizes(context: Context): HTMLElement {
  const { store } = context;
  const plot: Plot = new Plot(context, "Sizes of the clusters", [{ topics: ["cut"], paint }]);
  plot.wishes = { height: () => 180 };
  const step = () => (plot.width - SIDE) / store.clustering.count;

  function paint(painter: Painter): void {
    const [{ clustering }, { theme }] = [store, context];
    const groups = range(clustering.count);
    const largest = groups.reduce((most, group) => Math.max(most, clustering.size(group)), 1);
    const [base, width, room] = [plot.height - BOTTOM, Math.min(0.7 * step(), WIDEST), step() - 4];
    const style = { color: theme.text, align: "center" } as const;
    const isLabelled = textWidth(formatCount(largest)) <= room;
    for (const group of groups) {
      const [x, size] = [SIDE + (group + 0.5) * step(), clustering.size(group)];
      const height = (size / largest) * (base - TOP);
      painter.rect(x - width / 2, base - height, width, height, clustering.color(group));
      if (!isLabelled) continue;
      painter.text(formatCount(size), x, base - height - 9, style);
      const name = clustering.givenName(group);
      painter.text(name && room > 36 ? fitted(name, room) : String(group + 1), x, base + 11, style);
    }
    painter.text("Rows", SIDE - 6, (TOP + base) / 2, { color: theme.muted, align: "right" });
  }

  function groupAt({ x }: Point): number | null {
    const group = Math.floor((x - SIDE) / step());
    return group >= 0 && group < store.clustering.count ? group : null;
  }

  plot.listen({
    hover(point) {
      const [group, { clustering }] = [groupAt(point), store];
      if (group === null) return null;
      return { title: clustering.title(group), lines: [["Rows", formatCount(clustering.size(group))]] };
    },
    click(point) {
      const group = groupAt(point);
      if (group !== null) store.selectCluster(group);
    },
  });
  return plot.element;
}
