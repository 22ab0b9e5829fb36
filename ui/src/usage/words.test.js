import { expect, test } from "vitest";
import { calendar, figure, isExtended, limitOf, percent, tightest } from "./words";

const spend = { turns: 3, tokens: 184_000, cost: null, turnsWithoutTokens: 0, turnsWithoutCost: 3 };
const limits = { turns: 300, tokens: 1_000_000, cost: 5 };

test("a figure that is unknown, partial or tiny never reads as zero or as the whole", () => {
  expect(figure(spend, "tokens")).toBe("184K");
  expect(figure(spend, "cost")).toBe("Unknown");
  expect(figure({ ...spend, turnsWithoutTokens: 1 }, "tokens")).toBe("At least 184K");
  expect(figure({ ...spend, cost: 0.001, turnsWithoutCost: 0 }, "cost")).toBe("<$0.01");
  expect(figure({ ...spend, cost: 0, turnsWithoutCost: 0 }, "cost")).toBe("$0.00");
});

test("the tightest limit is the one shown, and a resumed day is told apart", () => {
  expect(tightest({ today: spend, limits })).toBe("tokens");
  expect(tightest({ today: spend, limits: { turns: null, tokens: null, cost: 5 } })).toBe("cost");
  expect(isExtended({ today: spend, limits, used: 0.184 })).toBe(false);
  expect(isExtended({ today: spend, limits, used: 0.01 })).toBe(true);
  const turns = (used) => limitOf({ today: spend, limits: { turns: 2 }, used }, "turns");
  expect([1.5, 0.5].map(turns)).toEqual([
    "Up to 2 a day",
    "Up to 2 a day, and the extra that you allowed",
  ]);
  expect([0, 0.003, 0.29, 0.999, 1.4].map(percent)).toEqual(["0%", "<1%", "29%", "99%", "100%"]);
});

test("the calendar has every day, across the end of a month", () => {
  const used = { day: "2024-02-29", ...spend };
  expect(calendar([used], 3, new Date(2024, 2, 1, 0, 5))).toEqual([
    { day: "2024-02-28", spend: undefined },
    { day: "2024-02-29", spend: used },
    { day: "2024-03-01", spend: undefined },
  ]);
});
