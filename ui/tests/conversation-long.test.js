import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, openWithChair, press, test } from "./hall";

// The scripted agent streams from space to space, so this comes in about 500 parts.
const filled = (unit) => `${unit.repeat(10_500 / unit.length + 1)} `.repeat(500);
const SENTENCE = "Some **bold** words, a little `code` and more. ".replaceAll(" ", "\u2002");
const REPLIES = {
  "many paragraphs": filled(`${SENTENCE.repeat(4)}\n\n`),
  "one code block": `\`\`\`\n${filled(`${SENTENCE}\n`)}\`\`\`\n\n`,
  "one line": `${filled(SENTENCE)}\n\n`,
};

const MESSAGES = `
  INSERT INTO conversations VALUES ('seat', 'chat:main', 'Long', '2026-01-01T09:00:00.000Z');
  WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < 50000),
    texts AS (SELECT id, 'Message ' || id || '.' || replace(hex(zeroblob(1 + id % 23)), '00', ' More.') AS text FROM ids)
  INSERT INTO entries SELECT 'seat', 'chat:main', id, json_object(
    'id', id, 'revision', 1, 'at', '2026-01-01T09:00:00.000Z', 'body', json(iif(id % 2,
      json_object('type', 'received', 'from', 'owner', 'kind', 'question', 'text', text),
      json_object('type', 'said', 'text', text)))) FROM texts;`;

/** Writes into the database what no test could wait to have said. Node 20 has no SQLite. */
async function remember(home, sql) {
  await home.run(["core", "stop"]);
  const cities = join(home.path, ".agents-city/.runtime/cities");
  const database = join(cities, readdirSync(cities)[0], "city.sqlite3");
  const run = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  execFileSync("python3", ["-c", run, database, sql]);
}

const held = (log) =>
  log.locator("[data-entry]").evaluateAll((all) => all.map((it) => Number(it.dataset.entry)));

const isInView = (locator) =>
  locator.evaluate((element) => {
    const [it, box] = [element, element.closest(".scroll")].map((at) => at.getBoundingClientRect());
    return it.bottom > box.top && it.top < box.bottom;
  });

test("full_ 50,000 messages open at the end or at an entry, and scroll both ways", async ({
  home,
  page,
}) => {
  const { ask, log } = await openWithChair(home, page, [{ steps: [{ say: "Noted." }] }]);
  await remember(home, MESSAGES);
  await page.goto(await home.address());
  await eventually(() => isInView(log.getByText("Message 50000."))).toBe(true);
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
