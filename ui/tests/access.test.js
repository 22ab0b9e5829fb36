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

test.for(Object.entries(WALKS))(
  "every screen, %s, passes axe and fits the smallest window",
  { timeout: 600_000 },
  async ([name, { prepare, walk }], { home, page }) => {
    const [faults, visited] = [{}, new Set()];
    async function look(scene) {
      visited.add(new URLSearchParams(page.url().split("#")[1]).get("view"));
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
    }

    await prepare(home);
    await page.setViewportSize({ width: 900, height: 600 });
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(await home.address());
    await page.evaluate(axe.source);
    const you = visitor((script) => page.evaluate(script), look);
    await walk(home, you).finally(() => expect.soft(faults).toEqual({}));
    if (name === "empty") expect(VIEWS.filter((view) => !visited.has(view))).toEqual([]);
  },
);
