// Which part of the city is on the screen.

import type { Box, Point } from "./iso";

/** `x` and `y` are the point of the drawing that is in the middle of the screen. */
export type Camera = Point & { scale: number };
export type Size = { width: number; height: number };

const LARGEST_FIT = 1.9;
export const MAX_SCALE = 4;
const MARGIN = { x: 14, y: 34 };

export const within = (value: number, least: number, most: number) =>
  Math.min(Math.max(value, least), most);

export function fit(bounds: Box, screen: Size): Camera {
  const across = (screen.width - 2 * MARGIN.x) / bounds.width;
  const down = (screen.height - 2 * MARGIN.y) / bounds.height;
  return {
    x: bounds.x + bounds.width / 2,
    y: bounds.y + bounds.height / 2,
    scale: within(Math.min(across, down), 0.02, LARGEST_FIT),
  };
}

export function onScreen({ x, y }: Point, camera: Camera, screen: Size): Point {
  return {
    x: (x - camera.x) * camera.scale + screen.width / 2,
    y: (y - camera.y) * camera.scale + screen.height / 2,
  };
}

/** Moves the drawing by so many pixels, but never out of sight. */
export function pan(camera: Camera, by: Point, bounds: Box): Camera {
  const [halfWidth, halfHeight] = [bounds.width / 2, bounds.height / 2];
  const x = camera.x - by.x / camera.scale - bounds.x - halfWidth;
  const y = camera.y - by.y / camera.scale - bounds.y - halfHeight;
  // The island is a diamond, so the corners of its bounds are empty.
  const beyond = Math.max(1, Math.abs(x) / halfWidth + Math.abs(y) / halfHeight);
  return { ...camera, x: bounds.x + halfWidth + x / beyond, y: bounds.y + halfHeight + y / beyond };
}

/** What is at `pivot`, in pixels from the middle of the screen, stays there. */
export function zoom(camera: Camera, scale: number, pivot: Point, bounds: Box): Camera {
  const slip = 1 - scale / camera.scale;
  return pan({ ...camera, scale }, { x: pivot.x * slip, y: pivot.y * slip }, bounds);
}
