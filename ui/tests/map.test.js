import { readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, openWithChair, press, shows, test } from "./hall";

const KINDS = ["code", "knowledge", "coordinator"];
const NAMES = ["Delivery", "研究と開発の担当者", "Q", "<b>Legal</b> & Co", "Wide ".repeat(14)];

const building = (page, slug) => page.locator(`[data-agent="${slug}"] [data-building]`);
const sign = (page, key) => page.locator(`[data-sign="${key}"]`);
const camera = (page) => page.locator("[data-camera]").getAttribute("transform");
const attributes = (all, name) =>
  all.evaluateAll((found, name) => found.map((it) => it.getAttribute(name)), name);

/** A city of external agents. Resolves to the path of one of its files, by name. */
async function found(home, names) {
  const { path } = await home.run(["cities", "create", "Product"]);
  for (const [index, name] of names.entries()) {
    await home.call("agents.add", { name, kind: KINDS[index % 3], runtime: "external" });
  }
  return (name) => join(path, name);
}

/** How many labels there are, and which of them overlap, leave the map or spill their text. */
function measureLabels(page) {
  return field(page, "Map").evaluate(async (stage) => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const room = stage.getBoundingClientRect();
    const all = [...stage.querySelectorAll("[data-sign]")];
    const boxes = all.map((label) => label.getBoundingClientRect());
    const meet = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const within = (a, b) =>
      a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
    const wrong = all.filter(
      (label, at) =>
        boxes.some((other) => meet(boxes[at], other)) ||
        !within(boxes[at], room) ||
        !within(label.lastElementChild.getBoundingClientRect(), boxes[at]),
    );
    return { count: all.length, wrong: wrong.map((label) => label.textContent) };
  });
}

test.for([
  ["", 5],
  ["full_ ", 100],
])("%sno labels overlap with %i agents, at any zoom", async ([, count], { home, page }) => {
  const names = Array.from({ length: count }, (_, index) => `${NAMES[index % 5]} ${index}`);
  const file = await found(home, names);
  const units = ["product", "platform", "data"];
  const parcels = names.map((name, at) => `  ${name}:\n    - unidad: ${units[at % 3]}\n`);
  await writeFile(file("parcels.yml"), `repos:\n${parcels.join("")}`);
  await writeFile(file("roads.json"), '{ "roads": [{ "address": "acme/legal" }] }');
  await page.goto(await home.address());
  await eventually(() => page.locator("[data-agent]").count()).toBe(count + 1);
  expect(await attributes(page.locator("[data-district]"), "data-district")).toEqual(units);

  for (const [width, height] of [
    [900, 600],
    [1440, 900],
  ]) {
    await page.setViewportSize({ width, height });
    await press(page, "Fit the city");
    const whole = await measureLabels(page);
    expect(whole.count).toBeGreaterThanOrEqual(count === 5 && width === 1440 ? 10 : 4);
    for (let step = 0; step < 7; step += 1) {
      expect((await measureLabels(page)).wrong).toEqual([]);
      await press(page, "Zoom in");
    }
  }

  // The keyboard reaches an agent that is out of view, and it is named.
  await field(page, "Map").focus();
  await page.keyboard.press("Tab");
  await sign(page, `agent ${await page.locator(":focus").getAttribute("data-agent")}`).waitFor();
});

test("the map and its list follow the city's files", async ({ home, page }) => {
  const file = await found(home, []);
  await page.goto(await home.address());
  await shows(field(page, "The city"), "No agents yet");
  await page.getByRole("link", { name: "Add your first agent" }).waitFor();

  const folders = [];
  for (const name of ["notes", "drafts", "old"]) {
    folders.push(dirname(await home.write(`${name}/a.md`, "")));
  }
  const mounts = folders.map((src, at) => ({ src, access: at === 1 ? "write" : "read" }));
  await home.call("agents.add", { name: "Writer", kind: "knowledge", runtime: "external", mounts });
  await building(page, "writer").waitFor();
  const card = file("owner-of-tests.md");
  const goal = "## Current goals\n\n### O1 — Finish the <i>book</i>";
  await rm(folders[2], { recursive: true });
  await writeFile(file("parcels.yml"), "repos:\n  Writer:\n    - unidad: data\n    - unidad: moon");
  await writeFile(
    file("roads.json"),
    '{ "roads": [{ "address": "acme/press", "name": "Press" }] }',
  );
  await writeFile(card, (await readFile(card, "utf8")).replace("## Current goals", goal));

  await shows(field(page, "The city"), "Finish the <i>book</i>");
  await shows(sign(page, "district data"), "Data");
  await page.getByRole("link", { name: "Road to Press" }).waitFor();
  const crates = async () => (await attributes(page.locator("[data-crate]"), "data-crate")).sort();
  await eventually(crates).toEqual(["missing", "read", "write"]);
  await page.getByText("Part of the map could not be read").click();
  await shows(field(page, "The city"), "parcels.yml, line 4: units.yml has no district “moon”.");

  await press(page, "Show as list");
  await shows(field(page, "Data"), "3 folders (1 can read, 1 can change and 1 missing)");
  await shows(field(page, "Roads"), "Road to Press");
  await press(page, "Show as map");
  await building(page, "writer").click();
  await shows(page.getByRole("heading", { level: 1 }), "Writer");
});

test("a committee plays out in the square, and verified work builds", async ({ home, page }) => {
  await found(home, ["Ana", "Bo"]);
  await page.goto(await home.address());
  const height = (slug) => building(page, slug).evaluate((it) => it.getBBox().height);
  const [ana, bo] = [await height("ana"), await height("bo")];
  const { deliberationId } = await home.call("committee.open", {
    question: "Ship on Friday?",
    desiredOutcome: "No save is lost",
    definitionOfDone: "Saves load",
    participants: ["ana", "bo"],
  });
  const as = (agent, verb, input) =>
    home.run(["committee", verb, deliberationId, "--as", agent], input);
  const phase = (text) => shows(sign(page, "committee"), text);
  const tokens = () => attributes(page.locator("[data-token]"), "data-token");

  await phase("0 of 2 sealed");
  const view = { stance: "oppose", recommendation: "Wait a week.", evidence: "A log" };
  await as("ana", "respond", view);
  await phase("1 of 2 sealed");
  await page.locator('[data-sealed="ana"]').waitFor();
  expect(await tokens()).toEqual(["sealed"]);
  expect(await page.content()).not.toMatch(/Wait a week|oppose/i);

  await as("bo", "respond", view);
  await phase("awaiting the summary · needs you");
  await home.call("committee.synthesize", { deliberationId, summary: "Both would wait." });
  await phase("in discussion");
  await home.call("committee.decide", {
    deliberationId,
    outcome: "Wait",
    rationale: "It is safer",
    owner: "Support",
    executor: "ana",
    verifier: "bo",
    verificationQuestion: "Is it safer?",
    selectedEvidence: "A log",
    decisiveContributors: "ana",
    reopenIf: "It is not",
  });
  await eventually(tokens).toEqual(["verify"]);
  expect(await attributes(page.locator("[data-errand]"), "data-errand")).toEqual(["bo"]);
  expect(await height("ana")).toBe(ana);

  await as("bo", "verify", { result: "pass", evidence: "I saw it", checks: "I looked" });
  await eventually(tokens).toEqual(["passed"]);
  await eventually(() => height("ana")).toBeGreaterThan(ana);
  expect(await height("bo")).toBe(bo);
  await follow(page, "In the square");
  await shows(page.getByRole("heading", { level: 1 }), "Ship on Friday?");
});

test("the map pans and zooms, and is still when left alone", async ({ home, page }) => {
  await found(home, ["Ana"]);
  await page.goto(await home.address());
  await building(page, "ana").hover();
  const whole = await camera(page);
  const { x, y } = await building(page, "ana").boundingBox();
  const moves = async (act) => {
    await act();
    await eventually(() => camera(page)).not.toBe(whole);
    await field(page, "Map").press("0");
    await eventually(() => camera(page)).toBe(whole);
  };
  await moves(() => page.mouse.wheel(0, -200));
  await moves(() => field(page, "Map").press("+"));
  await moves(() => field(page, "Map").press("ArrowLeft"));
  await moves(async () => {
    await page.mouse.move(x + 30, y + 60);
    await page.mouse.down();
    await page.mouse.move(x - 70, y + 90, { steps: 4 });
    await page.mouse.up();
  });
  expect(page.url()).not.toContain("view=agent");

  await page.clock.install();
  await page.reload();
  await sign(page, "agent ana").waitFor();
  const drawing = () => field(page, "The city").innerHTML();
  await page.evaluate(() => document.fonts.ready.then(() => {}));
  // The key's button is drawn again when the code of menus has been read.
  await page.locator("[data-popover-trigger]").waitFor();
  const before = await drawing();
  await page.clock.runFor("01:00");
  expect(await drawing()).toBe(before);
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test("the address gives the room to the map or the focus to the chair", async ({ home, page }) => {
  const { ask, message } = await openWithChair(home, page, [{ steps: [{ hang: true }] }]);
  await shows(sign(page, "agent seat"), "asleep");
  await ask("Anything");
  await shows(sign(page, "agent seat"), "working");

  await page.evaluate(() => (location.hash = "view=hall&focus=map"));
  await message.waitFor({ state: "detached" });
  await press(page, "Show the chair");
  expect(page.url()).toContain("focus=chair");
  await page.reload();
  await page.locator("textarea:focus").waitFor();
});
