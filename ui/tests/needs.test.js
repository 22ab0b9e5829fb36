import { chmod, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, openWithChair, press, shows, test } from "./hall";

/** Adds a city beside the one on the screen, and gives the way to command it. */
async function addBakery(home, rules) {
  await home.run(["cities", "create", "Bakery"]);
  const run = (words, input) => home.run([...words, "--city", "Bakery"], input);
  if (rules) await run(["seat", "--runtime", await home.scripted("baker", rules)]);
  return run;
}

test("another city's request and budget are answered without leaving this one", async ({
  home,
  page,
}) => {
  const { ask } = await openWithChair(home, page, [{ steps: [{ fail: "Out of ink" }] }]);
  const inBakery = await addBakery(home, [
    { steps: [{ permission: "knead <b>dough</b>", allowed: [{ say: "Kneaded." }] }] },
  ]);
  await inBakery(["seat", "--approvals", "ask"]);
  await inBakery(["ask", "Bake"]);
  await ask("Print");
  await follow(page, "Needs you 2");
  await shows(field(page, "In Product"), "could not finish");
  expect(await field(page, "In Product").innerText()).not.toContain("Out of ink");
  await field(page, "In Product").getByText("Details").click();
  await shows(field(page, "In Product"), "Out of ink");
  const bakery = field(page, "In Bakery");
  await shows(bakery, "knead <b>dough</b>");

  await press(bakery, "Allow");
  await eventually(() => bakery.count()).toBe(0);
  await inBakery(["budget", "--turns", "1"]);
  await shows(bakery, "Today’s budget is spent");
  await press(bakery, "Resume");
  await page.getByRole("link", { name: "Needs you 1" }).waitFor();
  expect((await inBakery(["status"])).paused).toBeNull();
  expect(await page.title()).toContain("Product");
});

test("a committee in another city is moved on from the inbox", async ({ home, page }) => {
  await openWithChair(home, page, []);
  const inBakery = await addBakery(home);
  for (const name of ["ana", "bo"])
    await inBakery(["agents", "add", name, "--runtime", "external"]);
  const { deliberationId } = await inBakery(["committee", "open"], {
    question: "Open on Sundays?",
    desiredOutcome: "More bread sold",
    definitionOfDone: "A rota",
    participants: ["ana", "bo"],
  });
  const position = {
    deliberationId,
    stance: "support",
    recommendation: "Open",
    evidence: "Queues",
  };
  for (const name of ["ana", "bo"])
    await inBakery(["committee", "respond", "--as", name], position);

  await follow(page, "Needs you 1");
  await press(field(page, "Open on Sundays?"), "Write the summary…");
  const form = page.getByRole("dialog");
  await form.getByRole("textbox").first().fill("Both are for it.");
  await press(form, "Write the summary");
  await eventually(async () => (await inBakery(["status"])).committees[0].status).toBe(
    "deliberating",
  );
});

test("what was missed is summed up on return, and stays dismissed", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [{ steps: [{ say: "Seen live." }] }]);
  const docs = dirname(await home.write("docs/plan.md", "Old"));
  const steps = [{ write: join(docs, "plan.md"), text: "New" }, { say: "I <i>rewrote</i> it." }];
  await home.run([
    "agents",
    "add",
    "Legal",
    "--runtime",
    await home.scripted("legal", [{ steps }]),
  ]);
  await home.call("agents.mount", { agent: "legal", src: docs, access: "write" });
  await ask("Hello");
  await shows(log, "Seen live.");
  await eventually(async () => (await home.call("city.status")).seat.turn).toBeNull();
  await eventually(() => home.call("away.get")).toBeNull();

  await page.goto("about:blank");
  await home.run(["ask", "--agent", "legal", "--wait", "Rewrite the plan"]);
  await eventually(async () => (await home.call("changes.list")).length).toBe(1);
  await page.goto(await home.address());
  const banner = page.getByRole("region", { name: "While you were away" });
  await shows(banner, "1 answer and 1 changed file");
  await press(banner, "Catch up");
  const missed = page.getByRole("dialog");
  await shows(missed, "I <i>rewrote</i> it.");
  await shows(missed, "plan.md");
  await follow(missed, "Legal answered");
  await field(page, "Message to Legal").waitFor();

  await press(banner, "Dismiss");
  await eventually(() => home.call("away.get")).toBeNull();
  expect(await banner.count()).toBe(0);
  expect(await readFile(join(docs, "plan.md"), "utf8")).toBe("New");
});

test("time in another window is an absence, and a glance is not", async ({ home, page }) => {
  await page.clock.install();
  await openWithChair(home, page, [{ steps: [{ say: "Done." }] }]);
  await field(page, "Message to Chair").waitFor();
  const banner = page.getByRole("region", { name: "While you were away" });
  async function leaveFor(time) {
    await page.evaluate("dispatchEvent(new Event('blur'))");
    await home.run(["ask", "--wait", "Work"]);
    await page.clock.fastForward(time);
    await page.evaluate("dispatchEvent(new Event('focus'))");
  }
  await leaveFor("00:01");
  await eventually(() => home.call("away.get")).toBeNull();
  expect(await banner.count()).toBe(0);
  await leaveFor("10:00");
  await shows(banner, "1 answer");
});

test("a city opens in a tab of its own, already signed in", async ({ home, page }) => {
  await openWithChair(home, page, []);
  await addBakery(home);
  await press(page, "Product: switch city");
  await page.getByRole("menuitem", { name: "Open in its own tab" }).click();
  const opened = page.waitForEvent("popup");
  await page.getByRole("menu").last().getByRole("menuitem", { name: "Bakery" }).click();
  await (await opened).getByRole("button", { name: "Bakery: switch city" }).waitFor();

  // With no city in its address, this tab still keeps to its own.
  await page.evaluate("location.hash = 'view=decisions'");
  await page.getByRole("heading", { name: "Decisions", exact: true }).waitFor();
  expect(await page.title()).toContain("Product");
});

test("Settings has the budget, and a health check that says what to mend", async ({
  home,
  page,
}) => {
  await openWithChair(home, page, []);
  const docs = dirname(await home.write("docs/plan.md", "A plan"));
  await home.run(["agents", "add", "Legal", "--runtime", await home.scripted("legal", [])]);
  await home.call("agents.mount", { agent: "legal", src: docs });
  await follow(page, "Settings");
  await follow(page, "This city");
  await shows(field(page, "Today"), "Up to 300 a day");
  await follow(page, "This computer");

  const health = field(page, "Health");
  await press(health, "Run a health check");
  await shows(health, "No fault was found");
  await rm(docs, { recursive: true });
  await press(health, "Run a health check");
  await shows(health, "A folder of Legal is missing");
  await shows(health, "1 thing to mend");

  const program = await home.write("own-runtime", "");
  await chmod(program, 0o755);
  await home.call("agents.update", { agent: "legal", runtime: `acp:'${program}'` });
  await rm(program);
  await press(health, "Run a health check");
  await shows(health, "Legal cannot start");
  await shows(health, "2 things to mend");

  await health.getByText("Details, for reporting a problem").click();
  await eventually(() => field(page, "The end of the log").inputValue()).toContain(
    "the core is running",
  );
});
