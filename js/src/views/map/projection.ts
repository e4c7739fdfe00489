/** From degrees to pixels. Lines and shapes become flat lists of points, with a NaN after each piece. */

import { range, ticks } from "d3-array";
import {
  type GeoProjection,
  geoArea,
  geoAzimuthalEqualArea,
  geoEqualEarth,
  geoIdentity,
  geoStream,
} from "d3-geo";
import { formatNumber } from "../../draw/format";

export interface Places {
  /** A point for each slot, NaN where it has none. */
  longitudes: Float32Array;
  latitudes: Float32Array;
  /** West, south, east and north. East lies past 180 where the places span the date line. */
  bounds: number[];
  /** Where most of them lie, which is drawn upright. */
  centre: number[];
  /** Shapes in some unit of their own, which are drawn as they are. */
  isPlanar: boolean;
  /** Ring i is the points from `starts[i]` to `starts[i + 1]`. */
  rings: { points: Float32Array; starts: Int32Array; slots: Int32Array; isHole: Uint8Array } | null;
  world: { points: Float32Array; starts: Int32Array };
  notes: string[];
}

const MARGIN = 14;
/** Across more degrees than this, it is a map of the world. */
const WORLD_WIDE = 130;
const LEAST_SPAN = 1e-4;

type Position = [number, number];

const pairsOf = (flat: ArrayLike<number>, start: number, end: number) =>
  range(start, end).map((i): Position => [flat[2 * i], flat[2 * i + 1]]);

/** The places and their shapes, or a little room about a lone one. */
function outline({ longitudes, latitudes, rings, bounds: [west, south, east, north] }: Places): Position[] {
  const points = Array.from(longitudes, (x, slot): Position => [x, latitudes[slot]]);
  const isSpeck = Math.max(east - west, north - south) < LEAST_SPAN;
  const around = isSpeck ? [-1, 1].map((side): Position => [west + side, south + side / 2]) : [];
  const all = points.concat(rings ? pairsOf(rings.points, 0, rings.points.length / 2) : [], around);
  return all.filter(([x]) => !Number.isNaN(x));
}

function projectionFor({ isPlanar, centre, bounds: [west, south, east, north] }: Places): GeoProjection {
  if (isPlanar) return geoIdentity().reflectY(true) as unknown as GeoProjection;
  const middle = (west + east) / 2;
  if (Math.max(east - west, north - south) <= WORLD_WIDE)
    return geoAzimuthalEqualArea().rotate([-centre[0], -centre[1]]).clipAngle(120);
  // The whole world is shown as readers know it, unless that would part places that lie together.
  return geoEqualEarth().rotate([east > 180 && east - west < 240 ? -middle : 0, 0]);
}

function projected(
  projection: GeoProjection,
  geometry: Parameters<typeof geoStream>[0],
  closed = false,
): number[] {
  const flat: number[] = [];
  let start = 0;
  const sink = {
    point: (x: number, y: number) => flat.push(x, y),
    lineStart: () => (start = flat.length),
    lineEnd: () => flat.push(...(closed ? flat.slice(start, start + 2) : []), Number.NaN, Number.NaN),
    polygonStart() {},
    polygonEnd() {},
  };
  geoStream(geometry, projection.stream(sink));
  return flat;
}

function shapesOf(
  { rings, isPlanar, longitudes }: Places,
  projection: GeoProjection,
): (Float64Array | undefined)[] {
  const shapes = Array.from(longitudes, (): number[][] => []);
  rings?.slots.forEach((slot, ring) => {
    const coordinates = [pairsOf(rings.points, rings.starts[ring], rings.starts[ring + 1])];
    // On a sphere, a ring that runs the other way round is all the rest of the world.
    if (!isPlanar && geoArea({ type: "Polygon", coordinates }) > 2 * Math.PI) coordinates[0].reverse();
    const flat = projected(projection, { type: "Polygon", coordinates }, true);
    const reversed = () =>
      pairsOf(flat, 0, flat.length / 2 - 1)
        .reverse()
        .flat()
        .concat(Number.NaN, Number.NaN);
    shapes[slot].push(rings.isHole[ring] && !isPlanar ? reversed() : flat);
  });
  return shapes.map((parts) => (parts.length ? Float64Array.from(parts.flat()) : undefined));
}

function graticuleOf({ isPlanar, bounds: [west, south, east, north] }: Places, projection: GeoProjection) {
  if (isPlanar) return [];
  const span = Math.max(east - west, north - south, LEAST_SPAN);
  const [xs, ys] =
    span > WORLD_WIDE
      ? [range(-180, 181, 60), range(-60, 61, 30)]
      : [
          ticks((west + east) / 2 - 2 * span, (west + east) / 2 + 2 * span, 20),
          ticks((south + north) / 2 - 2 * span, (south + north) / 2 + 2 * span, 20).filter(
            (y) => Math.abs(y) < 90,
          ),
        ];
  const along = (values: number[]) =>
    range(97).map((i) => values[0] + (i / 96) * (values[values.length - 1] - values[0]));
  const reach = span > WORLD_WIDE ? [-90, 90] : ys;
  const line = (coordinates: Position[]) =>
    Float64Array.from(projected(projection, { type: "LineString", coordinates }));
  const label = (degrees: number, sides: string) =>
    `${formatNumber(Math.abs(degrees), 7)}°${degrees % 180 ? sides[Number(degrees < 0)] : ""}`;
  return [
    ...xs.map((x) => ({
      isMeridian: true,
      label: label(x - 360 * Math.round(x / 360), "EW"),
      points: line(along(reach).map((y) => [x, y])),
    })),
    ...ys.map((y) => ({
      isMeridian: false,
      label: label(y, "NS"),
      points: line(along(xs).map((x) => [x, y])),
    })),
  ];
}

export function project(places: Places, width: number, height: number) {
  const { longitudes, latitudes, world } = places;
  const projection = projectionFor(places).fitExtent(
    [
      [MARGIN, MARGIN],
      [width - MARGIN, height - MARGIN],
    ],
    { type: "MultiPoint", coordinates: outline(places) },
  );
  const [x, y] = [longitudes, latitudes].map(({ length }) => new Float64Array(length).fill(Number.NaN));
  longitudes.forEach((longitude, slot) => {
    if (!Number.isNaN(longitude)) [x[slot], y[slot]] = projection([longitude, latitudes[slot]]) as Position;
  });
  const coordinates = range(world.starts.length - 1).map((i) =>
    pairsOf(world.points, world.starts[i], world.starts[i + 1]),
  );
  const borders = Float64Array.from(projected(projection, { type: "MultiLineString", coordinates }));
  return { x, y, shapes: shapesOf(places, projection), borders, graticule: graticuleOf(places, projection) };
}

export interface Zoom {
  scale: number;
  x: number;
  y: number;
}

export function zoomed(whole: ReturnType<typeof project>, { scale, x, y }: Zoom): typeof whole {
  if (scale === 1) return whole;
  const moved = (points: Float64Array) => points.map((at, i) => at * scale + (i % 2 ? y : x));
  return {
    x: whole.x.map((at) => at * scale + x),
    y: whole.y.map((at) => at * scale + y),
    shapes: whole.shapes.map((shape) => shape && moved(shape)),
    borders: moved(whole.borders),
    graticule: whole.graticule.map((line) => ({ ...line, points: moved(line.points) })),
  };
}
