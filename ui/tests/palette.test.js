import { expect } from "vitest";
import { eventually, field, follow, isInView, openWithChair, press, shows, test } from "./hall";

async function openCommittee(home, question, context) {
  const brief = { desiredOutcome: "A calm year", definitionOfDone: "It is signed" };
  const input = { ...brief, question, context, participants: ["counsel"] };
  return (await home.call("committee.open", input)).deliberationId;
}

const spot = (page) => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

test("the keyboard finds commands, agents, cities, decisions and messages", async ({
  home,
  page,
}) => {
  const { ask, log } = await openWithChair(home, page, [
    { steps: [{ say: "The deposit is `<b>900</b>` euros." }] },
  ]);
  await home.run(["agents", "add", "Counsel", "--runtime", "external"]);
  await home.run(["cities", "create", "Bakery"]);
  const id = await openCommittee(home, "Renew the lease?", "The landlord wants more");
  await ask("How much is it?");
  await shows(log, "euros");

  const palette = page.getByRole("dialog", { name: "Search" });
  const chosen = palette.getByRole("option", { selected: true });
  async function find(words, expected) {
    await palette.waitFor({ state: "detached" });
    await page.keyboard.press("Control+k");
    await palette.getByRole("combobox").and(page.locator(":focus")).waitFor();
    await page.keyboard.type(words);
    await shows(palette.getByRole("status"), "result");
    await shows(chosen, expected);
  }
  async function goes(place) {
    await page.keyboard.press("Enter");
    await eventually(() => spot(page)).toMatchObject(place);
  }

  await find("knowledge", "Instructions");
  await page.keyboard.press("ArrowDown");
  await goes({ view: "knowledge", id: "goal" });
  await find("doctor", "Health");
  await goes({ view: "settings", id: "health" });
  await field(page, "Health").and(page.locator(":focus")).waitFor();
  await eventually(() => isInView(field(page, "Health"))).toBe(true);
  await find("couns", "Counsel");
  await goes({ view: "agent", id: "counsel" });
  await find("landlord", "The landlord wants more");
  await goes({ view: "committee", id });
  await find("deposit", "<b>900</b>");
  await goes({ view: "agent", id: "seat", conversation: "chat:main", entry: "2" });
  await find("pause", "Pause the city");
  await page.keyboard.press("Enter");
  await field(page, "Paused").waitFor();
  await find("bak", "Bakery");
  await page.keyboard.press("Enter");
  await field(page, "Bakery: switch city").waitFor();

  await press(page, "Search");
  await palette.getByRole("combobox").fill("deposit");
  await shows(palette, "Nothing has those words.");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Search" }).and(page.locator(":focus")).waitFor();
});

test("the search field has the focus, however late its code is read", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/Finder-*.js", (route) => released.then(() => route.continue()));
  await page.goto(await home.address());
  await press(page, "Search");
  await page.locator("button[aria-keyshortcuts][data-dialog-trigger]").waitFor();
  release();
  const field = page.getByRole("dialog", { name: "Search" }).getByRole("combobox");
  await eventually(() => field.and(page.locator(":focus")).count()).toBe(1);
});

test("the history of decisions is searched and filtered", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Counsel", "--runtime", "external"]);
  await openCommittee(home, "Renew the lease?", "The landlord wants more");
  const deliberationId = await openCommittee(home, "Buy a van?", "");
  await page.goto(await home.address());
  await follow(page, "Decisions");
  const main = page.getByRole("main");
  const lists = (questions) =>
    eventually(() => main.getByRole("heading", { level: 3 }).allInnerTexts()).toEqual(questions);

  await field(page, "Search the decisions").fill("landlord");
  await lists(["Renew the lease?"]);
  expect(await main.locator("mark").innerText()).toBe("landlord");
  await home.call("committee.cancel", { deliberationId, reason: "The landlord has no parking" });
  await lists(["Renew the lease?", "Buy a van?"]);
  await field(page, "Show").selectOption("Cancelled");
  await lists(["Buy a van?"]);
  await field(page, "Search the decisions").fill("lease");
  await shows(main, "No decision matches");
  await press(page, "Show all");
  await lists(["Renew the lease?", "Buy a van?"]);
});

test("a committee's form sets its time and its replies", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Counsel", "--runtime", "external"]);
  await page.goto(await home.address());
  await press(page, "Search");
  await page.getByRole("option", { name: "Open a committee" }).click();
  await field(page, "The question to decide").fill("Renew the lease?");
  await field(page, "What a good result achieves").fill("A calm year");
  await field(page, "How you will know it is done").fill("It is signed");
  await field(page, "Counsel").check();
  await field(page, "Time for each step").selectOption("A day");
  await field(page, "How often each member may speak again").selectOption("Never");
  await press(page, "Open the committee");
  await field(page, "Separate views").waitFor();
  const { brief } = await home.call("committee.get", { deliberationId: spot(page).id });
  expect(brief).toMatchObject({ deadlineSeconds: 86400, maxRebuttals: 0 });
});
