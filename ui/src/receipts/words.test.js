import { expect, test } from "vitest";
import { gist, sent } from "./words";

test("bytes are rounded to the unit that suits them", () => {
  expect([0, 1, 999, 1000, 15_440, 999_949, 999_950, 2.5e9].map(sent)).toEqual([
    "nothing sent",
    "1 byte sent",
    "999 bytes sent",
    "1 kB sent",
    "15.4 kB sent",
    "999.9 kB sent",
    "1 MB sent",
    "2.5 GB sent",
  ]);
});

test("a receipt's gist leaves out the provider, unless that is all", () => {
  const hosts = (...passages) => passages.map((passage) => ({ passage }));
  expect(gist({ documents: [], hosts: hosts("provider", "telemetry") })).toBe(
    "Reached only its provider",
  );
  expect(
    gist({ documents: ["a/b"], hosts: hosts("provider", "refused", "reached", "refused") }),
  ).toBe("Read 1 document, reached 1 website, was refused 2 websites");
});
