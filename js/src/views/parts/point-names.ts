import { roomForNames, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import { centred, paintBeside, type Room } from "../../draw/text";
import type { Theme } from "../../draw/theme";
import { memo } from "../../model/memo";
import type { Store } from "../../model/store";
import { pinpointed, typicalNames } from "./rows";

const MOST_NAMES = 150;
const ABOVE = -Math.PI / 2;
/** So few rows are named without being asked, and from a distance if need be. */
export const FEW_NAMES = 32;

/** Names the selected rows, or all. Those far from the middle come first, as they are the ones asked about. */
export function namePainter(store: Store) {
  const outermost = memo((x: Float64Array, y: Float64Array, slots: Int32Array) => {
    const placed = slots.filter((slot) => !Number.isNaN(x[slot] + y[slot]));
    const [middleX, middleY] = [x, y].map(
      (at) => placed.reduce((sum, slot) => sum + at[slot], 0) / placed.length,
    );
    const reach = x.map((at, slot) => (at - middleX) ** 2 + (y[slot] - middleY) ** 2);
    const least = Float64Array.from(placed, (slot) => reach[slot]).sort()[placed.length - MOST_NAMES] ?? 0;
    const far = placed.filter((slot) => reach[slot] >= least).subarray(0, MOST_NAMES);
    return far.sort((a, b) => reach[b] - reach[a]);
  });
  return (painter: Painter, x: Float64Array, y: Float64Array, room: Room, theme: Theme) => {
    const { scene, selection } = store;
    const look = pinpointed(store).length
      ? { color: theme.text, bold: true }
      : { color: theme.muted, size: 9.5 };
    const style = { ...look, halo: theme.background };
    const slots = outermost(x, y, selection?.slots ?? scene.shuffled);
    for (const slot of slots) room.reserve(centred(x[slot], y[slot], 7, 7));
    const names = Array.from(slots, (slot) => scene.name(slot));
    const short = shortener(
      [...names, ...typicalNames(store)],
      roomForNames(slots.length > 3 ? 80 : 160),
      style,
    );
    slots.forEach((slot, i) => {
      const at = { x: x[slot], y: y[slot] };
      paintBeside(
        painter,
        room,
        short(names[i]),
        at,
        { ...style, whole: names[i] },
        ABOVE,
        slots.length <= FEW_NAMES,
      );
    });
  };
}
