import { expect } from "vitest";
import { eventually, openWithChair, press, test } from "./hall";

const MEGABYTES_5 = 5 * 2 ** 20;
const filled = (unit) => unit.repeat(MEGABYTES_5 / unit.length);
// The scripted agent streams word by word, and a no-break space keeps its words long.
const SENTENCE = "Some **bold** words, a little `code` and more. ".replace(/ (?!$)/g, "\u00a0");
const REPLIES = {
  "many paragraphs": filled(`${SENTENCE.repeat(4)}\n\n`),
  "one code block": `\`\`\`\n${filled(`${SENTENCE}\n`)}\`\`\`\n\n`,
  "one line": `${filled(SENTENCE)}\n\n`,
};

const held = (log) =>
  log.locator("[data-entry]").evaluateAll((all) => all.map((it) => Number(it.dataset.entry)));

const isInView = (locator) =>
  locator.evaluate((element) => {
    const [it, box] = [element, element.closest(".scroll")].map((at) => at.getBoundingClientRect());
    return it.bottom > box.top && it.top < box.bottom;
  });

test("50,000 entries open at the end or at an entry, and scroll both ways", async (given) => {
  const { home, page } = given;
  const step = (_, n) => [
    { say: `Message\u00a0${n}.${"\nMore.".repeat(n % 4)}` },
    { tool: "Look", during: [] },
  ];
  const steps = [...Array.from({ length: 25_000 }, step).flat(), { say: "That is all." }];
  const { ask, log } = await openWithChair(home, page, [{ when: ["Go on"], steps }]);
  await page.goto("about:blank");
  await home.run(["ask", "--wait", "Go on"]);
  await page.goto(await home.address());
  await eventually(() => isInView(log.getByText("That is all."))).toBe(true);
  // WebKit has no scroll anchoring to fall back on.
  await page.addStyleTag({ content: "* { overflow-anchor: none }" });

  async function scrollOn(edge) {
    const id = (await held(log)).at(edge);
    await log.evaluate(({ parentElement: box }, edge) => box.scrollTo(0, edge ? 1e9 : 0), edge);
    await eventually(async () => (await held(log)).at(edge)).not.toBe(id);
    expect(await isInView(log.locator(`[data-entry="${id}"]`))).toBe(true);
    const ids = await held(log);
    expect(ids.length).toBeLessThanOrEqual(180);
    expect(ids.at(-1) - ids[0]).toBe(ids.length - 1);
  }
  for (const edge of [0, 0, 0, 0, 0, -1, -1]) await scrollOn(edge);
  expect(await log.locator("*").count()).toBeLessThan(3000);

  await page.evaluate(() => {
    globalThis.location.hash = "view=agent&id=seat&conversation=chat:main&entry=25000";
  });
  await log.locator('.sought[data-entry="25000"]').waitFor();
  await eventually(() => isInView(log.locator(".sought"))).toBe(true);
  await home.run(["ask", "--wait", "From elsewhere"]);
  expect(await isInView(log.locator(".sought"))).toBe(true);
  await press(page, "Go to the latest");
  await eventually(() => isInView(log.getByText("From elsewhere"))).toBe(true);
  await ask("And from here");
  await eventually(() => isInView(log.getByText("And from here"))).toBe(true);
});

for (const [shape, reply] of Object.entries(REPLIES)) {
  test(`of a 5 MB reply in ${shape}, only what is near is drawn`, async ({ home, page }) => {
    const steps = [{ say: `The start.\n\n${reply}The very end.` }];
    const { ask, log } = await openWithChair(home, page, [{ steps }]);
    async function isLight() {
      expect(await log.locator("*").count()).toBeLessThan(6000);
      expect((await log.textContent()).length).toBeLessThan(100_000);
    }

    await ask("Tell me everything");
    await eventually(() => isInView(log.getByText("The very end."))).toBe(true);
    await eventually(async () => (await log.textContent()).length).toBeLessThan(100_000);
    await isLight();

    await page.reload();
    await eventually(() => isInView(log.getByText("The very end."))).toBe(true);
    await isLight();
    await log.evaluate(({ parentElement: box }) => box.scrollTo(0, 0));
    await eventually(() => isInView(log.getByText("The start."))).toBe(true);
    await isLight();
  });
}
