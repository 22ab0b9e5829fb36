import { dirname } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, followMore, press, shows, test } from "./hall";

async function openWork(home, page, tab) {
  await home.run(["cities", "create", "Product"]);
  for (const name of ["Ana", "Bo"]) {
    await home.call("agents.add", { name, role: "dev", runtime: "external" });
  }
  await page.goto(await home.address());
  await followMore(page, tab);
  return page.getByRole("dialog");
}

test("an edited card decides who is chosen, and the result is drawn", async ({ home, page }) => {
  const dialog = await openWork(home, page, "Track records");
  await press(page, "Edit the strengths of Bo");
  await press(dialog, "Remove debugging");
  await press(dialog, "Add a kind of work");
  await page.keyboard.type("<b>Saves</b>");
  await dialog.getByLabel("How good at <b>Saves</b>").selectOption("5: Expert");
  await page.reload();
  await press(page, "Edit the strengths of Bo");
  await press(dialog, "Save");
  const record = page.getByRole("region", { name: "Bo" });
  await shows(record, "<b>saves</b>");
  expect((await home.call("card.list"))[1].tags).toEqual({
    "<b>saves</b>": 5,
    code: 4,
    testing: 3,
  });

  const task = { title: "Migrate", tags: ["<b>saves</b>"], hold: true };
  const { id: taskId } = await home.call("task.open", task);
  await home.call("routing.apply", { taskId });
  await home.call("task.settle", { taskId, quality: 4 });
  await record.getByRole("img", { name: "Bo’s scores, in order: 4" }).waitFor();
  await record.getByText("Its latest tasks").click();
  await follow(record, "Migrate");
  const why = page.getByRole("region", { name: "Why this agent?" });
  await shows(why, "Bo looked best suited to this kind of work.");
  expect(await why.innerText()).not.toMatch(/\d/);
  await why.getByText("The figures").click();
  await shows(why, "rated 5 of 5; no task yet");
});

test("a lesson is written, edited and retired, and a command allowed", async ({ home, page }) => {
  const dialog = await openWork(home, page, "Lessons");
  await press(page, "New lesson");
  await field(dialog, "What to do next time, and why").fill("Test with <i>old</i> saves.");
  await field(dialog, "Kinds of work").pressSequentially("Old saves, ");
  await press(dialog, "+ code");
  await press(dialog, "Save the lesson");
  const lesson = page.getByRole("article", { name: "Test with <i>old</i> saves." });
  await press(lesson, "Edit…");
  await dialog.getByText("Who is chosen for such work").click();
  await field(dialog, "Bo").selectOption("More likely");
  await press(dialog, "Save the lesson");
  await shows(lesson, "Makes Bo more likely to be chosen");
  expect((await home.call("lesson.list"))[0].effects).toEqual([
    { agent: "bo", delta: 0.05, tags: ["code", "old saves"] },
  ]);
  await press(lesson, "Retire");
  await page.getByText("Retired (1)").waitFor();

  await home.run(["guardrail", "add", "Tests pass", "--command", "make test", "--as", "ana"]);
  await follow(page.getByRole("navigation"), "Needs you");
  await follow(page.getByRole("main"), "Open");
  await press(page, "Allow it to run");
  await shows(page.getByRole("article", { name: "Tests pass" }), "Checked by running make test");
});

test("the owner is refused a held file, releases it, and reserves it", async ({ home, page }) => {
  const dialog = await openWork(home, page, "Reservations");
  const src = dirname(await home.write("contracts/lease.md", ""));
  await home.call("agents.mount", { agent: "ana", src });
  await home.run(["reserve", "contracts/lease.md", "--as", "ana"]);
  await shows(page.getByRole("main"), "Ana, until");
  await press(page, "Reserve for yourself…");
  await field(dialog, "What for").fill("Signing");
  await press(dialog, "Reserve");
  await shows(dialog.getByRole("alert"), "already reserved by Ana");
  await page.keyboard.press("Escape");

  await press(page, "Release contracts/lease.md");
  await press(page, "Reserve for yourself…");
  await press(dialog, "Reserve");
  await eventually(() => home.call("reservation.list")).toMatchObject([
    { agent: "owner", paths: ["contracts"], note: "Signing" },
  ]);
});
