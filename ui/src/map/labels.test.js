import { expect, test } from "vitest";
import { times } from "./iso";
import { overlap, place } from "./labels";

const SCREEN = { width: 400, height: 300 };
const measure = ({ name, note }, noted) => 30 + 7 * (name.length + (noted ? note.length : 0));
const label = (name, x, y, more) => ({
  name,
  note: "asleep",
  anchors: [{ x, y, side: "above" }],
  ...more,
});
const shown = (labels) => place(labels, [], SCREEN, measure).map((it) => [it.label.name, it.noted]);

test("however crowded, labels stay apart, on the screen and over their anchors", () => {
  let seed = 7;
  const random = (most) => ((seed = (seed * 48271) % 2147483647) / 2147483647) * most;
  for (const round of times(30)) {
    const labels = times(100).map((index) =>
      label("n".repeat(1 + random(20)), random(500) - 50, random(400) - 50, {
        urgent: index < round,
      }),
    );
    const placed = place(labels, [], SCREEN, measure);
    expect(placed.length).toBeGreaterThan(8);
    const wrong = placed.filter(
      (one) =>
        placed.some((other) => one !== other && overlap(one, other)) ||
        Math.min(one.x, one.y, one.tail, one.width - one.tail) < 0 ||
        one.x + one.width > SCREEN.width ||
        one.y + one.height > SCREEN.height,
    );
    expect(wrong).toEqual([]);
  }
});

test("a note gives way to a name, unless it is urgent", () => {
  const pair = (urgent) => [label("A", 200, 100, { urgent }), label("B", 240, 100)];
  expect(shown(pair(true))).toEqual([["A", true]]);
  expect(shown(pair(false)).map(([name]) => name)).toEqual(["A", "B"]);
  expect(shown([label("A", 200, 100)])).toEqual([["A", true]]);
});

test("a label goes underfoot rather than hide a sight", () => {
  const house = label("A", 200, 100);
  house.anchors.push({ x: 200, y: 160, side: "below" });
  const side = (sights) => place([house], sights, SCREEN, measure)[0].side;
  expect(side([])).toBe("above");
  expect(side([{ x: 100, y: 40, width: 200, height: 60, worth: 1 }])).toBe("below");
});
