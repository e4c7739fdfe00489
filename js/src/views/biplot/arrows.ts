import { roomForNames, shortener } from "../../draw/names";
import type { Painter } from "../../draw/painter";
import type { Scale } from "../../draw/scale";
import { centred, type Room, textWidth } from "../../draw/text";
import type { Theme } from "../../draw/theme";
import type { Scene } from "../../model/scene";

const MOST_ARROWS = 10;
/** Arrows within this angle, in radians, point the same way; two of them are enough. */
const SAME_WAY = 0.15;

/** The longest arrows, without letting a bundle of near-copies crowd out every other direction. */
function fannedOut<Arrow extends { dx: number; dy: number }>(byLength: Arrow[]): Arrow[] {
  const chosen: Arrow[] = [];
  for (const arrow of byLength) {
    const angleTo = ({ dx, dy }: Arrow) =>
      Math.atan2(dx * arrow.dy - dy * arrow.dx, dx * arrow.dx + dy * arrow.dy);
    if (chosen.filter((other) => Math.abs(angleTo(other)) < SAME_WAY).length < 2) chosen.push(arrow);
  }
  return chosen.slice(0, MOST_ARROWS);
}

/** The longest loadings on two components, as arrows from the origin. One that cannot be named is left out. */
export function paintArrows(
  painter: Painter,
  scene: Scene,
  components: [number, number],
  [across, up]: [Scale, Scale],
  room: Room,
  theme: Theme,
): void {
  const { arrows, shares } = scene.payload.components;
  if (!arrows) return;
  const all = scene.variables
    .map(({ name }, variable) => {
      const [dx, dy] = components.map((component) => arrows[variable * shares.length + component]);
      return { name, dx, dy };
    })
    .sort((a, b) => Math.hypot(b.dx, b.dy) - Math.hypot(a.dx, a.dy));
  const longest = all.length > MOST_ARROWS ? fannedOut(all) : all;
  const stretchToEdge = (part: number, scale: Scale) =>
    part ? (part > 0 ? scale.max : scale.min) / part : Infinity;
  const stretch =
    0.72 * Math.min(...longest.flatMap(({ dx, dy }) => [stretchToEdge(dx, across), stretchToEdge(dy, up)]));
  const [x0, y0] = [across.pixel(0), up.pixel(0)];
  const style = { color: theme.text, align: "center", halo: theme.background } as const;
  for (const { dx, dy } of longest) {
    room.reserve(centred(across.pixel(0.97 * dx * stretch), up.pixel(0.97 * dy * stretch), 4, 4));
  }
  const short = shortener(
    all.map(({ name }) => name),
    roomForNames(96),
  );
  const placed = longest.flatMap(({ name, dx, dy }) => {
    const [x, y] = [across.pixel(dx * stretch), up.pixel(dy * stretch)];
    if (!(Math.hypot(x - x0, y - y0) >= 8)) return [];
    const angle = Math.atan2(y - y0, x - x0);
    const label = short(name);
    const place = (gap: number) => room.beside(x, y, textWidth(label) + 4, 12, gap, angle);
    const at = place(3) ?? place(10) ?? place(18);
    return at ? [{ x, y, angle, name, at }] : [];
  });
  for (const { x, y, angle } of placed) {
    const barb = (turn: number) => [x - 7 * Math.cos(angle + turn), y - 7 * Math.sin(angle + turn)];
    painter.path([x0, y0, x - 5 * Math.cos(angle), y - 5 * Math.sin(angle)], {
      stroke: theme.text,
      alpha: 0.62,
    });
    painter.path([x, y, ...barb(0.36), ...barb(-0.36)], { fill: theme.text, alpha: 0.75, closed: true });
  }
  for (const { name, at } of placed) painter.text(short(name), ...at, { ...style, whole: name });
}
