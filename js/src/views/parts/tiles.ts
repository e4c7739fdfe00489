/** Images of a span of leaves, which sharpen when the view zooms in. */

import { cross } from "d3-array";
import type { Bitmap } from "../../draw/bitmap";
import type { Painter } from "../../draw/painter";
import type { Context, Plot } from "../../draw/plot";
import { areaOf, type GappedScale, type Scale } from "../../draw/scale";
import type { Theme } from "../../draw/theme";
import { newLane } from "../../model/host";
import { memo } from "../../model/memo";
export interface Spanned {
  start: number;
  end: number;
}

const SETTLE_MS = 120;
export const SIDE_ON_PAPER = 2048;

/** A tile of all the leaves and, once a zoom settles, a sharper one from Python of those in view. */
export function followViewport<Tile extends Spanned & { slots: Int32Array }>(
  context: Context,
  plot: Plot,
  source: {
    name: string;
    whole(): Tile | null;
    pixels(): number;
    image(tile: Tile, theme: Theme, leavesDown: boolean): Bitmap;
    args?(): object;
  },
) {
  const { store, signal } = context;
  const lane = newLane(source.name);
  const images = [memo(source.image), memo(source.image)];
  let detail: { tile: Tile; of: Tile } | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const fetch = async () => {
    const of = source.whole();
    if (!of || !store.isZoomed || of.slots.length === store.scene.n) return;
    const start = Math.floor(store.viewport[0]);
    const end = Math.min(Math.ceil(store.viewport[1]), store.scene.n);
    const side = context.forPrint ? SIDE_ON_PAPER : Math.ceil(source.pixels() * devicePixelRatio);
    const tile = await store.request<Tile>(source.name, { start, end, side, ...source.args?.() }, lane);
    if (!tile) return;
    detail = { tile, of };
    plot.repaint();
  };
  const fetchSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(fetch, SETTLE_MS);
  };
  store.on(["viewport"], fetchSoon, signal);
  if (context.forPrint) fetch();
  else fetchSoon();
  const tiles = () => [
    source.whole() as Tile,
    ...(store.isZoomed && detail?.of === source.whole() ? [detail.tile] : []),
  ];

  return {
    /** A side with a span of its own, such as the variables', does not follow the leaves. */
    paint(
      painter: Painter,
      across: GappedScale,
      down: GappedScale,
      spans: { x?: Spanned; y?: Spanned } = {},
    ): void {
      const draw = () => {
        for (const [i, tile] of tiles().entries()) {
          const image = images[i](tile, context.theme, Boolean(spans.x));
          for (const [wide, tall] of cross(across.pieces(), down.pieces())) {
            const [x, y] = [
              crop(spans.x ?? tile, wide, image.width),
              crop(spans.y ?? tile, tall, image.height),
            ];
            if (x.cells <= 0 || y.cells <= 0) continue;
            const from = { x: x.first, y: y.first, width: x.cells, height: y.cells };
            painter.image(image, { x: x.at, y: y.at, width: x.size, height: y.size }, { from });
          }
        }
      };
      // Only a zoom leaves part of a cell outside, and a clip makes a figure slow to print.
      if (store.isZoomed) painter.clipped(areaOf(across, down), draw);
      else draw();
    },
    fetch,
    /** The sharpest tile that holds these positions, and the cell of each. */
    locate(...positions: number[]) {
      const holds = ({ start, end }: Tile) => positions.every((at) => at >= start && at < end);
      const tile = tiles().findLast(holds) ?? tiles()[0];
      const cells = positions.map((at) =>
        Math.floor(((at + 0.5 - tile.start) * tile.slots.length) / (tile.end - tile.start)),
      );
      return { tile, cells };
    },
  };
}

/** Those of an image's cells that are in view along a scale, and their pixels. */
function crop({ start, end }: Spanned, scale: Scale, count: number) {
  const each = (end - start) / count;
  const first = Math.max(Math.floor((scale.min - start) / each), 0);
  const cells = Math.min(Math.ceil((scale.max - start) / each), count) - first;
  return { first, cells, at: scale.pixel(start + first * each), size: cells * each * scale.step };
}
