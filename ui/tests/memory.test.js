import { expect } from "vitest";
import { eventually, field, followMore, openWithChair, press, shows, test } from "./hall.js";

const keeps = (text) => [{ call: "memory_keep", input: { text } }, { say: "Noted." }];

test("a memory is shown, undone, accepted, edited and deleted", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [
    { when: ["Remember that"], steps: keeps("Our year ends in March.") },
    { steps: keeps("Invoices go to the new account.") },
  ]);
  const texts = async () => (await home.call("memory.list")).map(({ text }) => text);
  await ask("Remember that our year ends in March.");
  await shows(field(log, "Remembered"), "Our year ends in March.");
  await press(log, "Undo");
  await shows(log, "has since been removed");
  expect(await texts()).toEqual([]);

  await ask("Hello");
  await shows(log, "would like to remember this");
  await followMore(page, "Memory");
  const main = page.getByRole("main");
  await shows(main.getByRole("heading", { level: 1 }), "Memory");
  await press(main, "Remember it");
  await press(main, "Edit");
  await field(main, "What to remember").fill("Invoices go to Bo.");
  await press(main, "Save");
  await eventually(texts).toEqual(["Invoices go to Bo."]);
  await press(main, "Delete");
  await press(main, "Delete for good");
  await shows(main, "Nothing is remembered yet");
});
