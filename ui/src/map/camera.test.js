import { expect, test } from "vitest";
import { fit, onScreen, pan, zoom } from "./camera";

const BOUNDS = { x: -900, y: -500, width: 2000, height: 1200 };
const SCREEN = { width: 800, height: 600 };
const WHOLE = fit(BOUNDS, SCREEN);

test("fitting shows all of the city", () => {
  const [from, to] = [BOUNDS, { x: 1100, y: 700 }].map((point) => onScreen(point, WHOLE, SCREEN));
  expect(Math.min(from.x, from.y, 800 - to.x, 600 - to.y)).toBeCloseTo(14);
});

test("zooming keeps what is under the pointer there", () => {
  const point = { x: 300, y: -100 };
  const before = onScreen(point, WHOLE, SCREEN);
  const closer = zoom(WHOLE, 2, { x: before.x - 400, y: before.y - 300 }, BOUNDS);
  const after = onScreen(point, closer, SCREEN);
  expect([after.x, after.y]).toEqual([expect.closeTo(before.x), expect.closeTo(before.y)]);
});

test("the city cannot be dragged out of sight", () => {
  const { x, y } = pan(WHOLE, { x: -1e9, y: 0 }, BOUNDS);
  expect([x, y]).toEqual([expect.closeTo(1100), expect.closeTo(100)]);
});
