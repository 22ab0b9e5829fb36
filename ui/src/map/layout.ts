// Who lives where. The city is a grid of lots, with the town hall at 0, 0.

import { times, type Spot } from "./iso";

/** From the middle of one lot to the middle of the next. */
export const PITCH = 100;
export const HALL: Spot = { u: 0, v: 0 };
/** The lot in front of the town hall stays open, and committees sit there. */
export const SQUARE: Spot = { u: 1, v: 1 };
export const MAX_GATES = 64;

/** The first and last lots of the island, each way. */
export type Extent = { u0: number; u1: number; v0: number; v1: number };
/** A street's end at the shore, and the way out. */
export type Exit = Spot & { out: Spot };

const SIDES = [
  { u: 1, v: 0 },
  { u: 0, v: 1 },
  { u: -1, v: 0 },
  { u: 0, v: -1 },
];
/** The lots around the town hall, those that hide least and are least hidden first. */
const FIRST_LOTS = ["1 -1", "-1 1", "1 0", "0 1", "0 -1", "-1 0", "-1 -1"];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export const keyOf = ({ u, v }: Spot) => `${u} ${v}`;
export const onGround = ({ u, v }: Spot): Spot => ({ u: u * PITCH, v: v * PITCH });
export const moved = (lot: Spot, by: Spot, far = 1): Spot => ({
  u: lot.u + by.u * far,
  v: lot.v + by.v * far,
});
const apart = (one: Spot, other: Spot) => Math.hypot(one.u - other.u, one.v - other.v);

/** How late the island reaches this lot. It grows by one side at a time, so it stays compact. */
function remoteness(lot: Spot): number {
  const first = FIRST_LOTS.indexOf(keyOf(lot));
  if (first >= 0) return 1 + first / 100;
  const row = (at: number) => Math.abs(at) - (at < 0 ? 0.5 : 0);
  return Math.max(row(lot.u) + 0.25, row(lot.v)) + apart(lot, HALL) / 100;
}

export function middle(lots: Spot[]): Spot {
  return lots.reduce((sum, lot) => moved(sum, lot, 1 / lots.length), HALL);
}

export function nearestFirst(lots: Spot[], to: Spot): Spot[] {
  return lots.toSorted((one, other) => apart(one, to) - apart(other, to));
}

/**
 * A lot for each agent, given its district. Each choice depends only on the agents before it, so a
 * new agent moves nobody.
 */
export function settle(districts: (string | undefined)[]): Spot[] {
  const taken = new Map<string, string | undefined>();
  const free = new Map<string, Spot>();
  const settled = new Map<string, Spot[]>();

  function take(lot: Spot, district?: string) {
    taken.set(keyOf(lot), district);
    free.delete(keyOf(lot));
    for (const [u, v] of [-1, 0, 1].flatMap((u) => [-1, 0, 1].map((v) => [u, v] as const))) {
      const next = moved(lot, { u, v });
      if (!taken.has(keyOf(next))) free.set(keyOf(next), next);
    }
  }

  /** A district starts on its own side of the town hall, and then keeps together. */
  function costIn(district: string | undefined): (lot: Spot) => number {
    if (district === undefined) return remoteness;
    const own = settled.get(district);
    const bearing = settled.size * GOLDEN_ANGLE - Math.PI / 4;
    const heart = own ? middle(own) : { u: Math.cos(bearing) * 1.4, v: Math.sin(bearing) * 1.4 };
    return (lot) => {
      const adjoins = SIDES.some((side) => taken.get(keyOf(moved(lot, side))) === district);
      return remoteness(lot) + apart(lot, heart) / 4 + (adjoins ? 0 : 3);
    };
  }

  take(HALL);
  take(SQUARE);
  return districts.map((district) => {
    const cost = costIn(district);
    const offers = [...free.values()].map((lot) => ({ lot, cost: cost(lot) }));
    const { lot } = offers.reduce((best, offer) => (offer.cost < best.cost ? offer : best));
    take(lot, district);
    if (district !== undefined) settled.set(district, [...(settled.get(district) ?? []), lot]);
    return lot;
  });
}

/** The smallest island that has these lots, and a street's end for each gate. */
export function island(lots: Spot[], gates: number): Extent {
  const [us, vs] = [lots.map(({ u }) => u), lots.map(({ v }) => v)];
  const around = (reach: number) => ({
    u0: Math.min(-reach, ...us),
    u1: Math.max(reach, ...us),
    v0: Math.min(-reach, ...vs),
    v1: Math.max(reach, ...vs),
  });
  let reach = 1;
  while (exits(around(reach)).length < gates) reach += 1;
  return around(reach);
}

export function lotsOf({ u0, u1, v0, v1 }: Extent): Spot[] {
  return times(u1 - u0 + 1).flatMap((u) =>
    times(v1 - v0 + 1).map((v) => ({ u: u0 + u, v: v0 + v })),
  );
}

/** The near shores come first, and on them the streets that pass the town hall. */
export function exits({ u0, u1, v0, v1 }: Extent): Exit[] {
  const all = SIDES.flatMap((out) => {
    const [from, to] = out.u ? [v0, v1] : [u0, u1];
    return times(to - from).map((index) => {
      const street = from + index + 0.5;
      const u = out.u ? (out.u > 0 ? u1 : u0) + out.u / 2 : street;
      const v = out.v ? (out.v > 0 ? v1 : v0) + out.v / 2 : street;
      return { u, v, out, cost: Math.abs(street + 0.1) + (out.u + out.v < 0 ? MAX_GATES : 0) };
    });
  });
  return all.sort((one, other) => one.cost - other.cost).map(({ u, v, out }) => ({ u, v, out }));
}

/** The way by the streets from a house's door to the square. */
export function toSquare({ u, v }: Spot): Spot[] {
  const [door, street] = [u - 0.05, v + 0.5];
  const crossing = middle([HALL, SQUARE]);
  return [
    { u: door, v },
    { u: door, v: street },
    { u: crossing.u, v: street },
    crossing,
    middle([crossing, SQUARE]),
  ];
}

/** The sides of these lots that face none of the others. */
export function border(lots: Spot[]): [Spot, Spot][] {
  const inside = new Set(lots.map(keyOf));
  return lots.flatMap((lot) =>
    SIDES.filter((side) => !inside.has(keyOf(moved(lot, side)))).map((side): [Spot, Spot] => {
      const [edge, along] = [moved(lot, side, 0.5), { u: side.v, v: side.u }];
      return [moved(edge, along, -0.5), moved(edge, along, 0.5)];
    }),
  );
}
