import { expect } from "vitest";
import { field, follow, followMore, press, shows, test } from "./hall";
import { prepare } from "./tour/motions";

test("the owner raises a motion, has a voice in it, and makes it a task", async ({
  home,
  page,
}) => {
  await prepare(home);
  await page.goto(await home.address());
  await followMore(page, "Debates");
  const [main, dialog] = [page.getByRole("main"), page.getByRole("dialog")];

  await press(main, "Start a debate");
  await field(dialog, "The proposal").fill("Open on <b>Sundays</b>");
  await press(dialog, "Start the debate");
  await shows(dialog, "Nobody has been chosen to take part.");
  await field(dialog, "Bookkeeper").check();
  await field(dialog, "Baker").check();
  await field(dialog, "Other voices").fill("A customer");
  await field(dialog, "Background").fill("The market is on Sundays.");
  await field(dialog, "How often each speaks").selectOption("1");
  await press(dialog, "Start the debate");

  await shows(main, "Waiting for you to speak as A customer");
  const round = main.getByRole("region", { name: "Round 1" });
  expect(await round.getByRole("heading", { level: 3 }).allInnerTexts()).toEqual([
    "Bookkeeper",
    "Baker",
  ]);
  await press(main, "Skip this speech");
  await shows(round, "It went on without A customer");

  const vote = async (label, ballot) => {
    await press(main, label);
    await field(dialog, ballot).check();
    await field(dialog, "Why").fill("I have my reasons.");
    await press(dialog, label);
  };
  await vote("Vote as A customer", "Against");
  await shows(main, "The votes are in: 1 for · 2 against");
  await vote("Vote again as A customer", "For");
  await shows(main, "The votes are in: 2 for · 1 against");
  await shows(main, "spoken by you");

  await press(main, "Close the debate");
  await field(dialog, "Why it ends this way").fill("We try it for a month.");
  await press(dialog, "Close the debate");
  await press(main, "Make it a task");
  await field(dialog, "How you will know it is done").fill("The notice is up");
  await field(dialog, "Kinds of work").fill("Notices, shop");
  await press(dialog, "Make it a task");
  await shows(main, "Task: Open on <b>Sundays</b>");
  expect(await home.call("task.list")).toMatchObject([
    {
      motion: "m-1",
      done: ["The notice is up"],
      tags: ["notices", "shop"],
      goal: expect.stringContaining("The market is on Sundays."),
    },
  ]);

  await follow(main, "All debates");
  await press(main, "Change the defaults");
  await field(dialog, "Baker").check();
  await press(dialog, "Save");
  await shows(main, "A debate that names nobody is argued by Baker.");
});
