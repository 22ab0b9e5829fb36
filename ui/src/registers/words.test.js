import { expect, test } from "vitest";
import { byName, money, said, typed } from "./words";

test("rows go by their files' names as a person reads them", () => {
  const rows = ["Zed.pdf", "bill 10.pdf", "bill 2.pdf"].map((file) => ({ file }));
  expect(byName(rows).map(({ file }) => file)).toEqual(["bill 2.pdf", "bill 10.pdf", "Zed.pdf"]);
});

test("an amount keeps every digit, and what is no amount or date stays as it is", () => {
  expect(money("-999999999999999.01", "EUR").replace(/[^−\dEUR]/g, "")).toBe(
    "−99999999999999901EUR",
  );
  expect(money("about ten", "")).toBe("about ten");
  expect(said({ value: "2027-13-45", currency: "" }, "date")).toBe("2027-13-45");
  expect(typed({ value: "1.234", currency: "KWD" }, "amount")).toBe("1.2340 KWD");
});
