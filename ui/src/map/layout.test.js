import { expect, test } from "vitest";
import { times } from "./iso";
import { border, exits, HALL, island, keyOf, lotsOf, MAX_GATES, settle, SQUARE } from "./layout";

const MIXES = {
  "no district": () => undefined,
  "one district": () => "a",
  "four districts in turn": (index) => "abcd"[index % 4],
  "districts one after another": (index) => `d${Math.floor(index / 17)}`,
  "some in a district": (index) => [undefined, "a", undefined, "b", "b"][index % 5],
  "a district each": (index) => `d${index}`,
};

test.each(Object.entries(MIXES))("with %s, a new agent moves nobody", (_, districtOf) => {
  const districts = times(100).map(districtOf);
  const lots = settle(districts);
  expect(new Set([HALL, SQUARE, ...lots].map(keyOf)).size).toBe(102);
  for (const count of [0, 1, 5, 7, 8, 33, 99]) {
    expect(settle(districts.slice(0, count))).toEqual(lots.slice(0, count));
  }
  expect(lotsOf(island(lots, 0)).length).toBeLessThanOrEqual(200);
});

test("seven agents fit around the town hall, and then the island grows by one side", () => {
  const size = (agents) => lotsOf(island(settle(Array(agents).fill(undefined)), 0)).length;
  expect([0, 5, 7, 8, 10, 11, 100].map(size)).toEqual([9, 9, 9, 12, 12, 16, 110]);
});

test("each of four districts is in one piece", () => {
  const districts = times(100).map(MIXES["four districts in turn"]);
  const lots = settle(districts);
  for (const district of "abcd") {
    const own = lots.filter((_, index) => districts[index] === district);
    const joins = (lot, index) =>
      own.slice(0, index).some(({ u, v }) => Math.abs(u - lot.u) + Math.abs(v - lot.v) === 1);
    expect(own.filter((lot, index) => !joins(lot, index))).toEqual([own[0]]);
  }
});

test("every gate has a street's end of its own", () => {
  for (const gates of [1, 8, 9, MAX_GATES]) {
    expect(new Set(exits(island([], gates)).map(keyOf)).size).toBeGreaterThanOrEqual(gates);
  }
});

test("a border leaves out the side that two lots share", () => {
  expect(border([HALL, { u: 1, v: 0 }])).toHaveLength(6);
});
