import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** The folder that holds a path, or a file at the top without its ending. */
const partOf = (path) => path.split(sep)[0].replace(/\.ts$/, "");

/** For each part, the others that it imports, and a file that does so. */
function imports() {
  const graph = new Map();
  for (const file of readdirSync(import.meta.dirname, { recursive: true })) {
    if (!/\.(ts|svelte)$/.test(file)) continue;
    const from = partOf(file);
    if (!graph.has(from)) graph.set(from, new Map());
    const text = readFileSync(join(import.meta.dirname, file), "utf8");
    for (const [, path] of text.matchAll(/(?:from |import[ (])"(\.[^"]+)"/g)) {
      const to = partOf(join(dirname(file), path));
      if (to !== from) graph.get(from).set(to, file);
    }
  }
  return graph;
}

/** The steps of the first cycle, if there is one. */
function cycleIn(graph) {
  const clear = new Set();
  function walk(part, trail) {
    if (clear.has(part)) return;
    const start = trail.findIndex((step) => step.part === part);
    if (start >= 0) return trail.slice(start).map(({ file, to }) => `${file} imports ${to}`);
    for (const [to, file] of graph.get(part) ?? []) {
      const cycle = walk(to, [...trail, { part, file, to }]);
      if (cycle) return cycle;
    }
    clear.add(part);
  }
  return [...graph.keys()].map((part) => walk(part, [])).find(Boolean);
}

test("imports between folders point one way", () => {
  expect(cycleIn(imports())).toBeUndefined();
});

test("a cycle is named, with a file for each step", () => {
  const graph = imports();
  graph.get("route").set("host", "route.ts");
  expect(cycleIn(graph)).toEqual(["host.ts imports route", "route.ts imports host"]);
});
