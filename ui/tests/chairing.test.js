import { dirname } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, press, shows, test } from "./hall";

/** Opens a committee of three external agents, through its form. */
async function convene(
  home,
  page,
  { authority = "Recommend", seat = "external", options = "", tick = [] } = {},
) {
  await home.run(["cities", "create", "Product"]);
  await home.run(["seat", "--runtime", seat]);
  const members = ["Delivery", "Research", "Quality"];
  for (const name of members) await home.run(["agents", "add", name, "--runtime", "external"]);
  const policy = await home.write("handbook/policy.md", "Old saves open for two years.\n");
  await home.run(["agents", "mount", "--agent", "research", "--src", dirname(policy)]);

  await page.goto(await home.address());
  await follow(page, "Open a committee");
  await field(page, "The question to decide").fill("Ship on Friday?");
  await field(page, "What a good result achieves").fill("No save is lost");
  await field(page, "How you will know it is done").fill("Saves load\n\nPlayers are told\n");
  await field(page, "Options to choose among").fill(options);
  for (const name of [...members, authority, ...tick]) await field(page, name).check();
  await press(page, "Open the committee");
  await shows(field(page, "Separate views"), "0 of 3 sealed");

  const [{ id }] = await home.run(["committee", "list"]);
  return {
    as: (agent, verb, input) => home.run(["committee", verb, id, "--as", agent], input),
    record: () => home.run(["committee", "show", id]),
  };
}

/** Fills in one of the chair's forms. `true` ticks a box, and `{ label }` picks from a menu. */
async function fill(page, label, answers) {
  await press(page, `${label}…`);
  const form = page.getByRole("form", { name: label });
  for (const [question, answer] of Object.entries(answers)) {
    if (answer === true) await field(form, question).check();
    else if (answer.label) await field(form, question).selectOption(answer);
    else await field(form, question).fill(answer);
  }
  return form;
}

async function move(page, label, answers) {
  const form = await fill(page, label, answers);
  await press(form, label);
  await form.waitFor({ state: "detached" });
}

const decision = (outcome, executor, verifier) => ({
  "The decision, in one sentence": outcome,
  Why: "The promise stands.",
  "Evidence that decided it": "See handbook/policy.md:1",
  Research: true,
  ...(executor && { "Carried out by": { label: executor } }),
  "Checked by": { label: verifier },
  "What must be checked": "Do all saves load?",
  "Decide again if": "A save fails\nA player complains",
});

const verdict = (result) => ({ [result]: true, "What you checked": "All", "What you saw": "Two" });

test("full_ the owner chairs from the brief to a reopened committee", async ({ home, page }) => {
  const { as, record } = await convene(home, page, { authority: "Decide and do it" });
  const views = field(page, "Separate views");
  await as("research", "respond", {
    stance: "conditional",
    recommendation: "Only if old saves open.",
    evidence: ["We promised it in handbook/policy.md:1", "Also handbook/invented.md:9"],
    onlyICanSee: ["Support has had three calls."],
  });
  await as("delivery", "respond", { stance: "support", recommendation: "Go.", evidence: ["Done"] });
  await shows(views, "2 of 3 sealed");
  expect(await page.content()).not.toContain("Only if old saves open");

  await move(page, "Reveal the views now", { Why: "Quality is away." });
  await shows(views, "Support has had three calls.");
  await shows(views, "Supports: 1 · Conditional: 1");
  await shows(field(views, "Quality"), "Gave no view");
  await views.getByRole("button", { name: "policy.md, line 1" }).first().click();
  await shows(views, "Old saves open for two years.");
  await shows(views.getByRole("button", { name: "invented.md" }), "not found");

  await move(page, "Write the summary", {
    Summary: "It turns on old saves.",
    Agreed: "The format is ready",
  });
  const request = { basis: "risk", reason: "One more thing.", evidence: ["A report"] };
  for (const agent of ["delivery", "research", "quality"])
    await as(agent, "floor-request", request);
  await move(page, "Turn Quality down", { Why: "Nothing new." });
  expect(await page.getByRole("button", { name: "Decide…" }).count()).toBe(0);
  await press(page, "Let Research speak");
  await move(page, "Go on without Research", { Why: "No word." });
  await press(page, "Let Delivery speak");
  await shows(field(page, "Discussion: Delivery"), "May speak");
  await as("delivery", "reply", { claim: "The fix is small.", evidence: "A", consequence: "B" });
  await shows(field(page, "Discussion: Delivery"), "The fix is small.");

  await move(page, "Decide", decision("Ship as it is", "Delivery", "Quality"));
  const unchanged = await fill(page, "Name someone else", { Why: "Delivery is away." });
  await press(unchanged, "Name someone else");
  await shows(unchanged.getByRole("alert"), "Nobody new");
  await field(unchanged, "Carried out by").selectOption({ label: "You, as chair" });
  await press(unchanged, "Name someone else");
  await move(page, "Hand in the work", { "What you did": "Shipped it." });
  await shows(field(page, "Waiting for"), "Quality");
  await as("quality", "verify", { result: "fail", evidence: "Two fail", checks: "Loaded 40" });

  await move(page, "Try again", { Why: "Two saves fail." });
  await move(page, "Write the summary", { Summary: "Mend them first." });
  await move(page, "Decide", decision("Mend, then ship", "Delivery", "You"));
  const { taskId } = (await record()).decisions[1];
  await home.run(["task", "submit", "--as", "delivery"], { taskId, summary: "Mended." });
  await move(page, "Check the decision", verdict("It passes"));
  await move(page, "Close the committee", { "The result, in plain words": "It shipped." });
  await shows(field(page, "Result"), "It shipped.");
  await shows(page.getByRole("main"), "Round 1: Ship as it is");
  expect(await record()).toMatchObject({
    brief: { authority: "execute", definitionOfDone: ["Saves load", "Players are told"] },
    earlierRounds: [
      { floor: { requests: [{ status: "used" }, { status: "revoked" }, { status: "denied" }] } },
    ],
    decisions: [{ executor: "seat" }, { verification: { result: "pass" } }],
    incidents: [{ detail: "Delivery is away." }],
    closure: { verified: true },
  });

  await move(page, "Decide again", { "A player complains": true });
  await shows(page.getByRole("main"), "reopened because: A player complains");
  await move(page, "Cancel the committee", { Why: "A false alarm." });
  await shows(field(page, "Result"), "A false alarm.");
  await follow(page, "an earlier committee");
  await shows(field(page, "Result"), "It shipped.");
});

test("full_ after three failed checks the owner may accept it anyway", async ({ home, page }) => {
  const { record } = await convene(home, page);
  await move(page, "Reveal the views now", { Why: "Nobody is in." });
  for (const round of [1, 2, 3]) {
    if (round > 1) {
      await page.getByRole("button", { name: "Try again…" }).waitFor();
      expect(await page.getByRole("button", { name: "Accept it" }).count()).toBe(0);
      await move(page, "Try again", { Why: "It failed." });
    }
    await move(page, "Write the summary", { Summary: `Try ${round}` });
    await move(page, "Decide", decision(`Plan ${round}`, null, "You"));
    await move(page, "Check the decision", verdict("It fails"));
  }
  await move(page, "Accept it anyway", { "The result, in plain words": "Good enough." });
  await shows(field(page, "Result"), "Closed, failed its check");
  expect((await record()).closure.verified).toBe(false);
});

test("full_ the owner takes the chair, asks again and hands it back", async ({ home, page }) => {
  const seat = await home.scripted("chair", [{ steps: [{ hang: true }] }]);
  const slow = await home.scripted("slow", [{ steps: [{ hang: true }] }]);
  const { record } = await convene(home, page, { seat });
  expect(await page.getByRole("button", { name: "Reveal" }).count()).toBe(0);
  await press(page, "Take the chair");
  await move(page, "Reveal the views now", { Why: "Nobody is in." });
  await move(page, "Write the summary", { Summary: "Nothing is known." });
  await home.run(["agents", "add", "Slow", "--runtime", slow]);
  await move(page, "Decide", decision("Wait", null, "Slow"));

  await press(page, "Stop Slow");
  await shows(field(page, "Waiting for"), "Stopped by you");
  await press(page, "Ask again");
  await page.getByRole("button", { name: "Stop Slow" }).waitFor();
  await press(page, "Give the chair back");
  await shows(field(page, "Along the way"), "gave the chair back");
  expect((await record()).chair).toBe("seat");
});

test("full_ the owner chairs a choice among options, and checks it", async ({ home, page }) => {
  const seat = await home.scripted("chair", [{ steps: [{ hang: true }] }]);
  const options = "Friday\nMonday\nNever";
  const { as, record } = await convene(home, page, { seat, options, tick: ["I will chair"] });
  const view = { stance: "support", recommendation: "Go.", evidence: ["Done"] };
  await as("research", "respond", { ...view, option: "2", evidence: ["handbook/policy.md:1"] });
  await as("quality", "respond", { ...view, option: "Monday" });
  await as("delivery", "respond", { ...view, option: "Friday" });
  const views = field(page, "Separate views");
  await shows(views, "Friday: 1 · Monday: 2 · Never: 0");
  const research = await field(views, "Research").textContent();
  expect(research).toContain("Evidence only it had");
  expect(research.match(/policy\.md/g)).toHaveLength(1);

  const favours = { "The evidence points to": { label: "Monday" } };
  await move(page, "Write the summary", { Summary: "Old saves need the weekend.", ...favours });
  await shows(field(page, "Waiting for"), "Delivery");
  expect((await record()).floor.considering).toEqual(["delivery"]);

  const closing = { "Closing words": "It ships on Monday." };
  const form = await fill(page, "Decide", { ...decision("Monday", null, "You"), ...closing });
  expect(await field(form, "Checked by").locator("option").allTextContents()).toEqual([
    "Choose…",
    "Delivery",
    "Quality",
    "You",
    "Research (its evidence decided it)",
  ]);
  expect(await field(form, "Carried out by").count()).toBe(0);
  await press(form, "Decide");
  await move(page, "Check the decision", { ...verdict("It passes"), "Risks that remain": "Rain" });
  await shows(field(page, "Result"), "It ships on Monday.");
  await shows(field(page, "Result"), "Rain");
  expect(await field(page, "Decision").textContent()).not.toContain("Carried out by");
  expect((await record()).decisions[0].verification.verifiedBy).toBe("owner");
});

test("a long question and three requests fit a small window", async ({ home, page }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  await home.run(["cities", "create", "Product"]);
  const asks = await home.scripted("asks", [
    { steps: [{ permission: "make check", allowed: [{ hang: true }] }] },
  ]);
  const participants = ["ana", "bo", "cy"];
  for (const name of participants) {
    await home.run(["agents", "add", name, "--runtime", asks, "--approvals", "ask"]);
  }
  const question = `${"Given all that we know of the old saves, ".repeat(6)}do we ship?`;
  const brief = { question, desiredOutcome: "No loss", definitionOfDone: "It ships", participants };
  await home.run(["committee", "open"], brief);
  await page.goto(await home.address());
  await follow(page.getByRole("navigation"), "Decisions");
  await follow(page.getByRole("main"), "Given all");

  await shows(field(page, "The whole question"), question);
  await page.getByText("The first of 3 requests").waitFor();
  const allow = page.getByRole("button", { name: "Allow", exact: true });
  const isInSight = (it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    return it.contains(document.elementFromPoint(x + width / 2, y + height - 4));
  };
  for (const part of [field(page, "Waiting for"), allow]) {
    await eventually(() => part.evaluate(isInSight)).toBe(true);
  }
  await allow.click();
  await page.getByText("The first of 2 requests").waitFor();
});
