import { expect, test } from "vitest";
import { plainly } from "../kit/plainly";
import { namesIn, placeName, shownPath, withShownPaths } from "./paths";

const agent = (slug, name, target) => ({
  slug,
  name,
  mounts: [{ name: "out-new", target, kind: "folder" }],
});
const everyone = [agent("ana", "Ana B", "/a/Out [new]"), agent("ben", "Ben", "/b/Out (new)")];
const city = { everyone, agent: (slug) => everyone.find((it) => it.slug === slug) };
const LEASE = "attached/98b6770c6fa6bb6d/lease.pdf";

test("a folder has its own name, and an attachment no folder", () => {
  expect(shownPath(city, "out-new/2027/a.md")).toBe("Out [new]/2027/a.md");
  expect(shownPath(city, "out-new/a.md", "ben")).toBe("Out (new)/a.md");
  expect(shownPath(city, "other/a.md")).toBe("other/a.md");
  expect(placeName(city, `${LEASE}:page 2`)).toBe("lease.pdf, page 2");
});

test("so they do in a step of work and in an error", () => {
  expect(withShownPaths(city, `Read out-new, mounts/out-new/a.md, ${LEASE}`)).toBe(
    "Read Out [new], Out [new]/a.md, lease.pdf",
  );
  expect(plainly(`\`ana\` holds \`out-new\` and \`${LEASE}:page 2\`.`, namesIn(city))).toBe(
    "Ana B holds “Out [new]” and “lease.pdf, page 2”.",
  );
});
