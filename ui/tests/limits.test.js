import { expect } from "vitest";
import { eventually, field, follow, openWithChair, press, shows, test } from "./hall";

test("a pause stops the turn, and the message is answered on resuming", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [
    { steps: [{ say: "Starting." }, { waitFor: home.shared("go-on") }, { say: " Finished." }] },
  ]);
  await ask("Something slow");
  await shows(log, "Starting.");
  await press(page, "Pause the city");
  await shows(field(page, "Paused"), "The city is paused.");
  await shows(page.getByRole("status"), "paused with the city");

  await ask("Never mind");
  await shows(log, "Queued");
  expect(await page.getByRole("button", { name: "Stop" }).count()).toBe(0);
  await press(log, "Take back");

  await home.write("shared/go-on", "");
  await press(page, "Resume");
  await shows(log, "Finished.");
  expect(await field(page, "Paused").count()).toBe(0);
});

test("a budget warns, pauses and allows as much again, with honest figures", async ({
  home,
  page,
}) => {
  const { ask, log } = await openWithChair(home, page, [
    { when: ["Uncounted"], steps: [{ say: "No figures." }] },
    { when: ["Most"], steps: [{ spend: { input: 800, output: 100 } }, { say: "Nearly all." }] },
    { when: ["Rest"], steps: [{ spend: { input: 200 } }, { say: "All gone." }] },
    { steps: [{ say: "Back at work." }] },
  ]);
  await ask("Uncounted");
  await shows(log, "No figures.");
  await follow(page, "Usage today");
  await shows(field(page, "By agent"), "1\tUnknown\tUnknown");
  await press(page, "Change the budget…");
  await field(page, "Turns a day").fill("99999999999");
  await press(page, "Save");
  await shows(page.getByRole("alert"), "Check “Turns a day”. That number is too large.");
  expect(await page.getByRole("alert").innerText()).not.toContain("u32");
  await field(page, "Turns a day").fill("");
  await field(page, "Tokens a day").fill("1000");
  await press(page, "Save");
  await shows(field(page, "Today"), "Up to 1K a day");
  expect((await home.call("usage.get")).budget.limits).toMatchObject({ turns: null, tokens: 1000 });

  await follow(page, "Hall");
  await ask("Most");
  await shows(field(page, "Budget"), "90% of today’s budget is used.");
  await ask("Rest");
  await shows(field(page, "Paused"), "Today’s budget is spent");
  await ask("More");
  await follow(page, "See usage");
  await shows(field(page, "By agent"), "3\tAt least 1.1K\tUnknown");
  await press(page, "Resume");
  await shows(field(page, "Today"), "0% of the extra that you allowed");
  await follow(page, "Hall");
  await shows(log, "Back at work.");
});

test("agents that keep waking each other ask to go on, and can be ended", async ({
  home,
  page,
}) => {
  const { ask } = await openWithChair(home, page, [
    { steps: [{ call: "ask_agent", input: { agent: "echo", text: "And now?" } }] },
  ]);
  const runtime = await home.scripted("echo", [{ steps: [{ say: "Ask me again." }] }]);
  await home.run(["agents", "add", "Echo", "--runtime", runtime]);
  await home.call("budget.set", { depth: 2 });
  await ask("Begin");
  await follow(page, "Needs you 1");
  const turns = async () => (await home.call("usage.get")).total.turns;
  const [first] = (await home.call("city.status")).chains;
  await press(page, "Go on");
  const held = async () =>
    (await home.call("city.status")).chains[0]?.envelopeId ?? first.envelopeId;
  await eventually(held).not.toBe(first.envelopeId);
  expect(await turns()).toBeGreaterThan(2);

  await page.reload();
  await press(page, "End it");
  await shows(page.getByRole("main"), "Nothing is waiting for you");
});

test("a stalled agent can be stopped, and a limited one says until when", async ({
  home,
  page,
}) => {
  const { ask } = await openWithChair(home, page, [
    { when: ["Too much"], steps: [{ limit: 3600 }] },
    { steps: [{ hang: true }] },
  ]);
  await home.call("settings.set", { stalledAfterSeconds: 1 });
  await ask("Go quiet");
  await follow(page, "Needs you 1");
  await shows(page.getByRole("status"), "stalled, silent since");
  await press(page, "Stop Chair");
  await shows(page.getByRole("main"), "Nothing is waiting for you");

  await follow(page, "Hall");
  await ask("Too much");
  await shows(page.getByRole("status"), "at its provider’s limit until");
  await shows(page.getByRole("navigation"), "limited");
});
