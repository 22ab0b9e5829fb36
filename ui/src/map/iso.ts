// The isometric view. On the ground, `u` runs down to the right and `v` down to the left.

export type Spot = { u: number; v: number };
export type Point = { x: number; y: number };
export type Box = Point & { width: number; height: number };
/** `paint` is a material and a side, as classes of `paints.css`. */
export type Face = { d: string; paint: string };
export type Corner = [u: number, v: number, z: number];
/** It is centred on its spot, `long` along `u` and `wide` along `v`, and stands at height `z`. */
export type Block = Spot & { long: number; wide: number; z: number; tall: number };
export type Wall = "left" | "right";

const ACROSS = 0.866;
/** Lays plain SVG shapes flat, with `x` as `u` and `y` as `v`. */
export const FLAT = `matrix(${ACROSS} 0.5 ${-ACROSS} 0.5 0 0)`;

export const project = ({ u, v }: Spot, z = 0): Point => ({
  x: (u - v) * ACROSS,
  y: (u + v) / 2 - z,
});

export const translate = ({ x, y }: Point) => `translate(${x} ${y})`;

/** Sorts what is far before what is near. */
export const byDepth = (one: Spot, other: Spot) =>
  one.u + one.v - other.u - other.v || one.u - other.u;

export function outline(...corners: Corner[]): string {
  const points = corners.map(([u, v, z]) => project({ u, v }, z));
  return `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(" ")}z`;
}

export const face = (paint: string, ...corners: Corner[]): Face => ({
  paint,
  d: outline(...corners),
});

export function oval({ x, y }: Point, rx: number, ry = rx): string {
  return `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0z`;
}

export function square(side: number, z: number, tall: number, at: Spot = { u: 0, v: 0 }): Block {
  return { ...at, long: side, wide: side, z, tall };
}

export function edges({ u, v, long, wide, z, tall }: Block) {
  const [u0, u1, v0, v1] = [u - long / 2, u + long / 2, v - wide / 2, v + wide / 2];
  return { u0, u1, v0, v1, z0: z, z1: z + tall };
}

export function lid(paint: string, block: Block): Face {
  const { u0, u1, v0, v1, z1 } = edges(block);
  return face(paint, [u0, v0, z1], [u1, v0, z1], [u1, v1, z1], [u0, v1, z1]);
}

export function solid(material: string, block: Block): Face[] {
  const { u0, u1, v0, v1, z0, z1 } = edges(block);
  return [
    face(`${material} left`, [u0, v1, z0], [u1, v1, z0], [u1, v1, z1], [u0, v1, z1]),
    face(`${material} right`, [u1, v1, z0], [u1, v0, z0], [u1, v0, z1], [u1, v1, z1]),
    lid(`${material} top`, block),
  ];
}

export function pyramid(material: string, block: Block): Face[] {
  const { u0, u1, v0, v1, z0, z1 } = edges(block);
  const apex: Corner = [block.u, block.v, z1];
  return [
    face(`${material} top`, [u0, v1, z0], [u0, v0, z0], [u1, v0, z0], apex),
    face(`${material} left`, [u0, v1, z0], [u1, v1, z0], apex),
    face(`${material} right`, [u1, v1, z0], [u1, v0, z0], apex),
  ];
}

/** A point of a wall, `along` from its middle and `up` from its foot. */
export function onWall(block: Block, wall: Wall, along: number, up: number): Corner {
  const { u1, v1, z0 } = edges(block);
  return wall === "left" ? [block.u + along, v1, z0 + up] : [u1, block.v - along, z0 + up];
}

/** A rectangle on a wall, by the middle of its lower edge. */
export function pane(block: Block, wall: Wall, at: [number, number], size: [number, number]) {
  const [[along, up], [wide, tall]] = [at, size];
  const corner = (x: number, y: number) => onWall(block, wall, along + (x * wide) / 2, up + y);
  return outline(corner(-1, 0), corner(1, 0), corner(1, tall), corner(-1, tall));
}

/** The sun is at the left. */
export function shadow(block: Block, length: number): Face {
  return lid("shadow", {
    ...block,
    u: block.u + length / 2,
    long: block.long + length,
    z: 0,
    tall: 0,
  });
}

export const times = (count: number) => Array.from({ length: count }, (_, index) => index);

/** `count` places, `step` apart, around zero. */
export const spread = (count: number, step: number) =>
  times(count).map((index) => (index - (count - 1) / 2) * step);
