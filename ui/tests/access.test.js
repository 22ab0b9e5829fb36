import axe from "axe-core";
import { expect } from "vitest";
import { VIEWS } from "../src/route";
import { test } from "./hall";
import { visitor } from "./tour/visitor";
import { WALKS } from "./tour/walks";

const AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];

async function seriousFaults(runOnly) {
  const options = { runOnly, resultTypes: ["violations"], preload: false };
  const { violations } = await globalThis.axe.run(options);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`));
}

/** Only code, tables and the map, which is clipped, may be wider than their room. */
function spills() {
  const scrolls = (it) =>
    it === document.body || ["auto", "scroll"].includes(getComputedStyle(it).overflowX);
  return [...document.querySelectorAll("body, body :not(pre, table)")]
    .filter((it) => it.scrollWidth > it.clientWidth + 1 && scrolls(it))
    .map((it) => `too wide: ${it.cloneNode().outerHTML}`);
}

/** Thrown to leave a walk early. */
const ENOUGH = Symbol();

/** Checks a walk's first `scenes` scenes, and gives the views that they showed. */
async function tour({ prepare, walk }, { home, page }, scenes) {
  const [faults, visited] = [{}, []];
  async function look(scene) {
    visited.push(new URLSearchParams(page.url().split("#")[1]).get("view"));
    const found = await page.evaluate(spills);
    // The dark scheme changes nothing but colours.
    for (const [colorScheme, rules] of [
      ["light", AA],
      ["dark", ["color-contrast", "link-in-text-block"]],
    ]) {
      await page.emulateMedia({ colorScheme });
      found.push(...(await page.evaluate(seriousFaults, rules)));
    }
    for (const fault of found) faults[fault] ??= scene;
    if (visited.length === scenes) throw ENOUGH;
  }

  await prepare(home);
  await page.setViewportSize({ width: 900, height: 600 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(await home.address());
  await page.evaluate(axe.source);
  try {
    const you = visitor((script) => page.evaluate(script), look);
    await walk(home, you);
  } catch (thrown) {
    if (thrown !== ENOUGH) throw thrown;
  } finally {
    expect.soft(faults).toEqual({});
  }
  return visited;
}

test.for(Object.entries(WALKS))(
  "the first screens, %s, pass axe and fit the smallest window",
  async ([, walk], { home, page }) => {
    expect(await tour(walk, { home, page }, 2)).not.toEqual([]);
  },
);

test.for(Object.entries(WALKS))(
  "full_ every screen, %s, passes axe and fits the smallest window",
  { timeout: 600_000 },
  async ([name, walk], { home, page }) => {
    const visited = await tour(walk, { home, page }, Infinity);
    if (name === "empty") expect(VIEWS.filter((view) => !visited.includes(view))).toEqual([]);
  },
);
