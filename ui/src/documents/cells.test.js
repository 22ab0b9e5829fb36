import { expect, test } from "vitest";
import { displayed } from "./cells";

test("a cell shows what its sheet shows, and keeps the rest as a note", () => {
  expect(displayed("2M [value: 1999999] [comment by Ana: Ask [her] first]")).toEqual({
    parts: ["2M"],
    note: "value: 1999999\ncomment by Ana: Ask [her] first",
    hasRemark: true,
    isNumber: false,
  });
  expect(displayed("[struck: 900]750").parts).toEqual(["", "900", "750"]);
  expect(displayed("-1,234.50 €")).toMatchObject({ isNumber: true, note: "" });
  expect(displayed("[see below]").parts).toEqual(["[see below]"]);
});
