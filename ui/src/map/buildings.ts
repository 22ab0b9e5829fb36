// The shapes of the buildings, each around its own origin.

import type { Kind } from "../bus/protocol.generated";
import {
  edges,
  face,
  lid,
  onWall,
  outline,
  oval,
  pane,
  project,
  pyramid,
  shadow,
  solid,
  spread,
  square,
  times,
  type Block,
  type Face,
  type Wall,
} from "./iso";

export type Style = Kind | "hall";
/** `top` is how far it reaches above its origin on the screen, and `foot` how far below. */
export type Shape = { faces: Face[]; top: number; foot: number };

const WALLS: Wall[] = ["left", "right"];
const STOREY = 11;
/** A building gains a storey at each of these counts of verified work. */
const GROWTH = [1, 2, 4, 8, 16];

export const storeysEarned = (verified: number) => GROWTH.filter((at) => verified >= at).length;

/** Rows of windows on both walls, with a door in place of the lowest middle one at the left. */
function windows(block: Block, storeys: number, columns: Record<Wall, number>): Face[] {
  const glass = WALLS.map((wall) => {
    const step = ((wall === "left" ? block.long : block.wide) - 5) / columns[wall];
    const panes = times(storeys).flatMap((storey) =>
      spread(columns[wall], step)
        .filter((along) => storey > 0 || wall === "right" || along !== 0)
        .map((along) => pane(block, wall, [along, 4.5 + storey * STOREY], [step * 0.54, 6.5])),
    );
    return { paint: `glass ${wall}`, d: panes.join("") };
  });
  return [...glass, { paint: "door", d: pane(block, "left", [0, 0], [7.5, 11]) }];
}

function tower(earned: number): Shape {
  const storeys = 4 + earned;
  const body = square(38, 0, storeys * STOREY + 4);
  const roof = body.tall + 2.5;
  return {
    top: roof + 20,
    foot: 20,
    faces: [
      shadow(body, 22),
      ...solid("wall", body),
      ...windows(body, storeys, { left: 3, right: 3 }),
      ...solid("trim", square(41, body.tall, 2.5)),
      lid("wall left", square(34, roof, 0)),
      ...solid("trim", { u: -4, v: -5, long: 17, wide: 13, z: roof, tall: 7 }),
      ...solid("stone", square(6, roof, 3.5, { u: 9, v: 9 })),
    ],
  };
}

function library(earned: number): Shape {
  const storeys = 2 + earned;
  const body: Block = { u: 0, v: 0, long: 52, wide: 34, z: 0, tall: storeys * STOREY + 4 };
  const { u0, u1, v0, v1, z1 } = edges(body);
  const [ridge, eave, back, front] = [z1 + 14, z1 - 2, u0 - 3, u1 + 3];
  const [near, far] = [v1 + 3.5, v0 - 3.5];
  return {
    top: ridge + 11,
    foot: 22,
    faces: [
      shadow(body, 16),
      ...solid("wall", body),
      face(
        "roof right",
        [back, 0, ridge],
        [front, 0, ridge],
        [front, far, eave],
        [back, far, eave],
      ),
      face("wall right", [u1, v1, z1 - 0.5], [u1, v0, z1 - 0.5], [u1, 0, ridge - 2]),
      ...windows(body, storeys, { left: 5, right: 3 }),
      { paint: "glass right", d: disc(body, "right", body.tall + 3.5, 3) },
      face(
        "roof left",
        [back, 0, ridge],
        [front, 0, ridge],
        [front, near, eave],
        [back, near, eave],
      ),
      face(
        "trim left",
        [front, near, eave],
        [front, 0, ridge],
        [front, far, eave],
        [front, far, eave - 2.5],
        [front, 0, ridge - 2.5],
        [front, near, eave - 2.5],
      ),
      ...solid("trim", square(5.5, ridge - 5, 11, { u: -8, v: 6 })),
    ],
  };
}

function disc(block: Block, wall: Wall, up: number, radius: number): string {
  const turns = times(20).map((step) => (step * Math.PI) / 10);
  const at = (turn: number) =>
    onWall(block, wall, Math.cos(turn) * radius, up + Math.sin(turn) * radius);
  return outline(...turns.map(at));
}

function clockTower(earned: number): Shape {
  const base = square(44, 0, STOREY + 5);
  const shaft = square(22, base.tall + 2, 27 + earned * STOREY);
  const eaves = shaft.z + shaft.tall;
  const dial = shaft.tall - 12;
  const clock = WALLS.flatMap((wall) => [
    { paint: `paper ${wall}`, d: disc(shaft, wall, dial, 6.5) },
    {
      paint: "door",
      d:
        pane(shaft, wall, [0, dial - 0.6], [1.2, 5]) +
        pane(shaft, wall, [1.5, dial - 0.6], [4, 1.2]),
    },
    {
      paint: `glass ${wall}`,
      d: times(earned)
        .map((storey) => pane(shaft, wall, [0, 5 + storey * STOREY], [5.5, 6.5]))
        .join(""),
    },
  ]);
  return {
    top: eaves + 25,
    foot: 23,
    faces: [
      shadow(base, 13),
      ...solid("wall", base),
      ...windows(base, 1, { left: 3, right: 3 }),
      ...solid("trim", square(47, base.tall, 2)),
      ...solid("wall", shaft),
      ...clock,
      ...solid("trim", square(25, eaves - 2, 2)),
      ...pyramid("roof", square(27, eaves, 24)),
    ],
  };
}

/** The upright, round part of the town hall, in its lit and its shaded half. */
function drum(radius: number, z: number, tall: number): Face[] {
  const [rise, foot, head] = [radius * 0.577, -z, -z - tall];
  const half = (side: number) => {
    const [x, sweep] = [side * radius, side > 0 ? 1 : 0];
    return `M${x} ${head}V${foot}A${radius} ${rise} 0 0 ${sweep} 0 ${foot + rise}V${head}z`;
  };
  const slits = [-0.72, -0.26, 0.26, 0.72].map((at) => {
    const sill = foot + rise * Math.sqrt(1 - at * at) - 3;
    return `M${at * radius - 1.8} ${sill}v${8.5 - tall}a1.8 1.8 0 0 1 3.6 0v${tall - 8.5}z`;
  });
  return [
    { paint: "stone left", d: half(-1) },
    { paint: "stone right", d: half(1) },
    { paint: "glass left", d: slits.join("") },
    { paint: "stone top", d: oval({ x: 0, y: head }, radius + 1.5, rise + 1) },
  ];
}

function dome(radius: number, z: number): Face[] {
  const [rise, tall] = [radius * 0.577, radius * 1.15];
  const crown = -z - tall;
  const whole = `M${-radius} ${-z}A${radius} ${tall} 0 0 1 ${radius} ${-z}A${radius} ${rise} 0 0 1 ${-radius} ${-z}z`;
  const shaded = `M0 ${crown}A${radius} ${tall} 0 0 1 ${radius} ${-z}A${radius} ${rise} 0 0 1 ${radius * 0.3} ${rise * 0.95 - z}Q${radius * 0.55} ${-z - tall * 0.5} 0 ${crown}z`;
  return [
    { paint: "wall left", d: whole },
    { paint: "wall right", d: shaded },
    { paint: "door", d: `M-0.5 ${crown}v-14h1v14z` },
    { paint: "gold left", d: `M0.5 ${crown - 14}l10 3-10 3z${oval({ x: 0, y: crown }, 2)}` },
  ];
}

function townHall(earned: number): Shape {
  const cella = square(46, 6, 27);
  const eaves = cella.z + cella.tall;
  const columns = [
    ...spread(6, 10.6).map((v) => ({ u: 26.5, v })),
    ...spread(6, 10.6).map((u) => ({ u, v: 26.5 })),
  ].sort((one, other) => one.u + one.v - other.u - other.v);
  const [roof, neck] = [eaves + 7, 14 + earned * 3];
  return {
    top: roof + neck + 35,
    foot: 37,
    faces: [
      shadow(square(66, 0, 0), 14),
      ...solid("stone", square(72, 0, 3)),
      ...solid("stone", square(65, 3, 3)),
      ...solid("recess", cella),
      ...WALLS.map((wall) => ({
        paint: `glass ${wall}`,
        d: spread(4, 10.6)
          .map((along) => pane(cella, wall, [along, 3], [6, 15]))
          .join(""),
      })),
      ...columns.flatMap((at) => solid("stone", square(3.8, cella.z, cella.tall, at))),
      ...solid("stone", square(59, eaves, 4)),
      ...solid("wall", square(64, eaves + 4, 3)),
      lid("wall left", square(54, roof, 0)),
      { paint: "shadow", d: oval(project({ u: 5, v: 0 }, roof), 22, 12.5) },
      ...drum(19, roof, neck),
      ...dome(18, roof + neck),
    ],
  };
}

const SHAPES: Record<Style, (earned: number) => Shape> = {
  code: tower,
  knowledge: library,
  coordinator: clockTower,
  hall: townHall,
};

const drawn = new Map<string, Shape>();

/** Each shape is drawn once, so a city that has only changed its news redraws no building. */
export function building(style: Style, verified: number): Shape {
  const storeys = storeysEarned(verified);
  const key = `${style} ${storeys}`;
  const shape = drawn.get(key) ?? SHAPES[style](storeys);
  drawn.set(key, shape);
  return shape;
}
