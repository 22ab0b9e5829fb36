import { expect } from "vitest";
import { field, follow, openWithChair, press, shows, test } from "./hall";

test("a reply streams in as harmless Markdown, and a draft is kept", async ({ home, page }) => {
  const { message, ask, log } = await openWithChair(home, page, [
    {
      steps: [
        { say: "The **first** half. " },
        { waitFor: home.shared("go-on") },
        { say: "Then <img src=x onerror=alert(1)> ![a chart](http://127.0.0.1/x.png) the end." },
      ],
    },
  ]);
  await ask("Tell me <i>all</i>");
  await shows(log, "Tell me <i>all</i>");
  await shows(log.locator("strong"), "first");
  await shows(page.getByRole("status"), "is thinking");

  await message.fill("Half a thought");
  await page.reload();
  await shows(log, "The first half.");
  await home.write("shared/go-on", "");
  await shows(log, "The first half. Then <img src=x onerror=alert(1)> a chart the end.");
  expect(await log.locator("img, i").count()).toBe(0);
  expect(await message.inputValue()).toBe("Half a thought");
});

test("a request is allowed in the Hall, and denied in Needs you", async ({ home, page }) => {
  const outcomes = { allowed: [{ say: "I ran them." }], denied: [{ say: "I left them." }] };
  const { ask, log } = await openWithChair(home, page, [
    { steps: [{ permission: "cargo test -p saves", ...outcomes }] },
  ]);
  await home.call("seat.set", { approvals: "ask" });
  await ask("Run the tests");
  await shows(page.getByRole("region", { name: "wants to" }), "cargo test -p saves");
  await press(page, "Allow");
  await shows(log, "I ran them.");

  await ask("Once more");
  await follow(page, "Needs you 1");
  await press(page, "Deny");
  await shows(page.getByRole("main"), "Nothing is waiting for you");
  await follow(page, "Hall");
  await shows(log, "I left them.");
});

test("Stop ends a turn, and the queued message has the next", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [
    { when: ["Something quick"], steps: [{ say: "Done at once." }] },
    { steps: [{ say: "This may take a while." }, { hang: true }] },
  ]);
  await ask("Something slow");
  await shows(log, "This may take a while.");
  await ask("Something quick");
  await shows(page.getByRole("status"), "1 message queued");
  await page.getByRole("button", { name: "Stop" }).click();
  await shows(log, "Done at once.");
});

test("a failure says why, and Try again delivers the message again", async ({ home, page }) => {
  const note = home.shared("note.txt");
  const { ask, log } = await openWithChair(home, page, [
    { steps: [{ read: note }, { say: "Now I can." }] },
  ]);
  await ask("Read my note");
  await page.getByRole("link", { name: "Needs you 1" }).waitFor();
  await home.write("shared/note.txt", "Here.");
  await press(page, "Try again");
  await shows(log, "Now I can.");
});

test("what the chair asked an agent is on that agent's page", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [
    { when: ["Two years"], steps: [{ say: "Research says so." }] },
    { steps: [{ call: "ask_agent", input: { agent: "research", text: "What did we promise?" } }] },
  ]);
  const runtime = await home.scripted("research", [{ steps: [{ say: "Two years." }] }]);
  await home.run(["agents", "add", "Research", "--runtime", runtime]);
  await ask("Find out");
  await shows(log, "Research says so.");
  await follow(page.getByRole("navigation"), "Research");
  await press(page, "With the chair");
  await shows(log, "What did we promise?");
  await shows(log, "Two years.");
  expect(await field(page, "Message to Research").count()).toBe(0);
});

test("a long conversation opens at its end, and goes back on demand", async ({ home, page }) => {
  const note = await home.write("shared/note.txt", "Here.");
  const parts = Array.from({ length: 50 }, (_, n) => [{ say: `Part ${n}.` }, { read: note }]);
  const essay = "A paragraph with **bold** words, some `code` and more.\n\n".repeat(4000);
  const { ask, log } = await openWithChair(home, page, [
    { steps: [...parts.flat(), { say: `${essay}The very end.` }] },
  ]);
  await ask("Tell me everything");
  await shows(log, "The very end.");
  expect(await log.locator("strong").count()).toBe(4000);

  await page.reload();
  const end = log.getByText("The very end.");
  await expect.poll(async () => (await end.boundingBox()).y).toBeLessThan(820);
  expect(await log.innerText()).not.toContain("Tell me everything");
  await press(page, "Show earlier messages");
  await shows(log, "Tell me everything");
  expect(await page.getByRole("button", { name: "Show earlier" }).count()).toBe(0);
});
