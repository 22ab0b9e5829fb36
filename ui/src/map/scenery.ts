// The shapes of all that is not a building.

import type { Mount } from "../bus/protocol.generated";
import {
  byDepth,
  edges,
  lid,
  outline,
  oval,
  pane,
  project,
  shadow,
  solid,
  square,
  times,
  type Block,
  type Face,
  type Spot,
} from "./iso";
import { moved, PITCH, type Extent } from "./layout";

export type CrateSort = "read" | "write" | "missing";

const CRATE = 11;
/** The yard's places in the order that they fill. They leave the door clear. */
const YARD: [number, number][] = [
  [-20, 33],
  [33, -22],
  [33, -8],
  [-34, 33],
  [33, 6],
  [12, 33],
  [33, 20],
  [33, 34],
];
export const MAX_CRATES = YARD.length * 3;
export const SHORE = 14;
export const CLIFF = 15;
export const PIER = 36;
/** How far from the last street a gate stands. */
export const ARCH = SHORE + PIER / 2;

export const sortOf = (mount: Mount): CrateSort => (mount.missing ? "missing" : mount.access);

/** Where each crate stands, far ones first. A full yard is stacked. */
export function stacked<T>(things: T[], further: number): { thing: T; block: Block }[] {
  const places = times(MAX_CRATES / YARD.length).flatMap((layer) =>
    YARD.map(([u, v]) => {
      const at = v > u ? { u, v: v + further } : { u: u + further, v };
      return square(CRATE, layer * CRATE, CRATE - 1, at);
    }),
  );
  const stood = places.flatMap((block, index) =>
    things.slice(index, index + 1).map((thing) => ({ thing, block })),
  );
  return stood.sort((one, other) => byDepth(one.block, other.block) || one.block.z - other.block.z);
}

/** Shut if it can only be read, open if it can be changed, and a mere outline if it is missing. */
export function crate(sort: CrateSort, block: Block = square(CRATE, 0, CRATE - 1)): Face[] {
  if (sort === "missing") return solid("absent", block);
  const box = [shadow(block, 4), ...solid(sort === "read" ? "wood" : "gold", block)];
  if (sort === "read") {
    const strap = (wall: "left" | "right") => pane(block, wall, [0, 0], [2.4, block.tall]);
    return [
      ...box,
      { paint: "strap", d: strap("left") + strap("right") },
      lid("strap", { ...block, long: 2.4 }),
      lid("strap", { ...block, wide: 2.4 }),
    ];
  }
  const sheet = (v: number, tall: number): Face => ({
    paint: "paper sheet",
    d: pane({ ...block, v: block.v + v, wide: 0 }, "left", [0, block.tall], [6.5, tall]),
  });
  const hollow = lid("door", { ...block, long: CRATE - 2.5, wide: CRATE - 2.5 });
  return [...box, hollow, sheet(-1.5, 7), sheet(2, 5.5)];
}

function tree(at: Spot, size: number, pine: boolean): Face[] {
  const { x, y } = project(at);
  const trunk = [
    { paint: "shadow", d: oval({ x: x + size * 0.4, y: y + 1 }, size * 0.9, size * 0.42) },
    { paint: "bark", d: `M${x - 1.1} ${y + 1}v${-size}h2.2v${size}z` },
  ];
  if (pine) {
    const [tip, hem, wide] = [y - size * 3.1, y - size * 0.6, size * 0.85];
    return [
      ...trunk,
      { paint: "pine left", d: `M${x} ${tip}L${x - wide} ${hem}q${wide} 5 ${wide * 2} 0z` },
      { paint: "pine right", d: `M${x} ${tip}V${hem + 2.5}q${wide / 2} 0 ${wide} -2.5z` },
    ];
  }
  const crown = y - size * 1.7;
  return [
    ...trunk,
    { paint: "leaf right", d: oval({ x, y: crown }, size) },
    { paint: "leaf left", d: oval({ x: x - size * 0.16, y: crown - size * 0.16 }, size * 0.77) },
  ];
}

/** A number from 0 to 1 that is always the same for a lot. */
function chance({ u, v }: Spot, draw: number): number {
  return Math.abs(Math.sin(u * 127.1 + v * 311.7 + draw * 74.7) * 43758.5) % 1;
}

/** The trees of a lot on which nobody lives. */
export function park(lot: Spot): Face[] {
  const spots = [
    { u: -20, v: -20 },
    { u: 20, v: -23 },
    { u: -23, v: 18 },
    { u: 16, v: 14 },
  ];
  // A tree right behind the town hall would seem to grow out of its flag.
  const gap = lot.u === -1 && lot.v === -1 ? 3 : Math.floor(chance(lot, 99) * 6);
  return spots.flatMap((spot, index) => {
    const roll = (draw: number) => chance(lot, index * 5 + draw);
    if (index === gap) return [];
    const at = moved(spot, { u: roll(0) - 0.5, v: roll(1) - 0.5 }, 16);
    return tree(at, 7 + roll(2) * 3, roll(3) < 0.3);
  });
}

/** The tree before a house, until crates need its corner. */
export function garden(lot: Spot, crates: number): Face[] {
  if (crates > YARD.length - 2) return [];
  return tree({ u: 33, v: 20 }, 5.5 + chance(lot, 0) * 1.5, chance(lot, 1) < 0.35);
}

export function land({ u0, u1, v0, v1 }: Extent): Block {
  const side = (from: number, to: number) => (to - from + 1) * PITCH + 2 * SHORE;
  const [u, v] = [((u0 + u1) * PITCH) / 2, ((v0 + v1) * PITCH) / 2];
  return { u, v, long: side(u0, u1), wide: side(v0, v1), z: -CLIFF, tall: CLIFF };
}

/** A block that lies `along` a road that leaves by `out`, and `across` it. */
function onRoad(out: Spot, along: number, across: number): Pick<Block, "long" | "wide"> {
  return out.u ? { long: along, wide: across } : { long: across, wide: along };
}

export function pier(shore: Spot, out: Spot): Face[] {
  const at = moved(shore, out, SHORE + PIER / 2);
  return solid("paving", { ...at, ...onRoad(out, PIER, 30), z: -5, tall: 5 });
}

export function gate(out: Spot): Face[] {
  const across = { u: Math.abs(out.v), v: Math.abs(out.u) };
  const origin = { u: 0, v: 0 };
  const beam = (material: string, z: number, tall: number, thick: number) =>
    solid(material, { ...origin, ...onRoad(out, thick, 22 + thick), z, tall });
  return [
    ...[-11, 11].flatMap((side) => solid("stone", square(6, 0, 21, moved(origin, across, side)))),
    ...beam("stone", 21, 5, 7),
    ...beam("wall", 26, 2.5, 10),
  ];
}

/** The line on the ground where a first building would stand. */
export function plot(): string {
  const { u0, u1, v0, v1 } = edges(square(52, 0, 0));
  return outline([u0, v0, 0], [u1, v0, 0], [u1, v1, 0], [u0, v1, 0]);
}
