import { expect, test } from "vitest";
import { money, said, typed } from "./words";

test("an amount keeps every digit, and what is no amount or date stays as it is", () => {
  expect(money("-999999999999999.01", "EUR").replace(/[^−\dEUR]/g, "")).toBe(
    "−99999999999999901EUR",
  );
  expect(money("about ten", "")).toBe("about ten");
  expect(said({ value: "2027-13-45", currency: "" }, "date")).toBe("2027-13-45");
  expect(typed({ value: "1.234", currency: "KWD" }, "amount")).toBe("1.2340 KWD");
});
