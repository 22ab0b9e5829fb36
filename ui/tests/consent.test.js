import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, openWithChair, press, shows, test } from "./hall";

const waiting = async (home) => (await home.call("city.status")).permissions.length;

/** Needs you, with a request of the same size from each of three agents. */
async function openThreeRequests(home, page) {
  await openWithChair(home, page, []);
  const runtime = await home.scripted("asker", [{ steps: [{ permission: "make" }] }]);
  for (const name of ["Ana", "Bo", "Cy"]) {
    await home.run(["agents", "add", name, "--runtime", runtime, "--approvals", "ask"]);
    await home.run(["ask", "--agent", name, "Build it"]);
  }
  await follow(page, "Needs you 3");
  const allows = page.getByRole("button", { name: "Allow", exact: true });
  await eventually(() => allows.count()).toBe(3);
  return allows;
}

test("a double click on Allow answers one request, and not the one that takes its place", async ({
  home,
  page,
}) => {
  const allows = await openThreeRequests(home, page);
  await allows.first().click();
  await eventually(() => allows.count()).toBe(2);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  // Once it can be pressed again, all that the clicks did has been done.
  await allows.first().click({ trial: true });
  expect(await waiting(home)).toBe(2);
  await allows.first().click();
  await eventually(() => waiting(home)).toBe(1);
});

test("a request that moves, or that a key was already held for, is not answered", async ({
  home,
  page,
}) => {
  const allows = await openThreeRequests(home, page);
  await allows.last().click({ trial: true });
  // The click comes from the page itself, so that it falls in the instant however slow we are.
  await allows.last().evaluate((last) => {
    const first = document.querySelector("section.card");
    new MutationObserver((_, observer) => {
      if (first.isConnected) return;
      observer.disconnect();
      last.click();
    }).observe(first.parentNode, { childList: true });
  });
  const [{ id }] = (await home.call("city.status")).permissions;
  await home.call("permission.answer", { id, answer: "deny" });
  await eventually(() => allows.count()).toBe(2);

  await page.getByRole("heading", { name: "Needs you" }).click();
  await page.keyboard.down("Enter");
  await allows.first().click({ trial: true });
  await allows.first().focus();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await allows.first().click({ trial: true });
  expect(await waiting(home)).toBe(2);

  await allows.first().press("Enter");
  await eventually(() => waiting(home)).toBe(1);
});

test("a double click on a folder opens it, and gives away no file in it", async ({
  home,
  page,
}) => {
  await openWithChair(home, page, []);
  const folder = dirname(await home.write("books/private/pay.md", "Bo is paid 10."));
  await follow(page.getByRole("navigation"), "Chair");
  await press(page, "Choose a file…");
  const picker = page.getByRole("dialog");
  await field(picker, "Go to a path").fill(dirname(folder));
  await page.keyboard.press("Enter");
  await press(picker, "private");
  await shows(picker, "pay.md");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(await picker.isVisible()).toBe(true);

  await press(picker, "pay.md");
  await shows(field(page, "Folders"), "pay.md");
});

test("with no cage a message waits for the agreement, which can be taken back", async ({
  home,
  page,
}) => {
  const fault = await home.breakCage();
  const { ask, log } = await openWithChair(home, page, [
    { when: ["First"], steps: [{ say: "One." }] },
    { when: ["Second"], steps: [{ say: "Two." }] },
  ]);
  const chair = field(page, "The chair");
  await shows(chair, "Not caged");
  await shows(field(page, "No cage"), "No agent starts");
  await ask("First");
  await shows(log, "To mend it");
  await press(log, "Check again");
  await shows(log, "There is still no cage.");
  await press(log, "Work without a cage…");
  await press(page, "I agree: work without a cage");
  await shows(log, "One.");
  await shows(field(page, "No cage"), "Agents are not caged");

  await follow(page, "See why");
  await press(page, "Take back my agreement");
  await shows(field(page, "No cage"), "No agent starts");
  await home.run(["ask", "Second"]);
  await follow(page, "Needs you 1");
  // Settings has buttons of the same name, and stays until the next screen is read.
  await page.getByRole("region", { name: "The cage" }).waitFor({ state: "detached" });
  await rm(fault);
  await press(page, "Check again");
  await page.getByText("Nothing is waiting for you").waitFor();
  await follow(page, "Go to the Hall");
  await shows(log, "Two.");
  expect(await chair.getByText("Not caged").count()).toBe(0);
});

test("a turn's receipt names what it read, and the agent's page sums that up", async ({
  home,
  page,
}) => {
  const read = { call: "documents_read", input: { path: "books/pay.md" } };
  const { ask, log } = await openWithChair(home, page, [{ steps: [read, { say: "It is 10." }] }]);
  const books = dirname(await home.write("books/pay.md", "Bo is paid 10."));
  await home.call("agents.mount", { agent: "seat", src: books });
  await follow(page.getByRole("navigation"), "Chair");
  await ask("What is Bo paid?");
  await shows(log, "It is 10.");
  await log.getByText("Read 1 document").click();
  await press(field(log, "Receipt"), "books/pay.md");
  await shows(page.getByRole("dialog"), "Bo is paid 10.");
  await shows(field(page, "Receipts"), "It has read 1 document");

  await eventually(async () => (await home.call("city.status")).seat.turn).toBeNull();
  await home.run(["conversation", "erase", "chat:main", "--yes"]);
  await shows(field(page, "Receipts"), "will be here");
});
