import { expect } from "vitest";
import { field, follow, followMore, press, shows, test } from "./hall";
import { prepare } from "./tour/handoffs";

test("the owner follows a handoff's links, and frees the task that it blocks", async ({
  home,
  page,
}) => {
  await prepare(home);
  await page.goto(await home.address());
  const [main, dialog] = [page.getByRole("main"), page.getByRole("dialog")];
  await followMore(page, "Handovers");
  await shows(main, "Thanks for the saves!");
  await follow(main, "Two saves from 1.3 do not load");
  await shows(main, "release plan broken link");

  await press(main, "old saves load");
  await shows(dialog, "Every 1.x save opens in 2.0.");
  await shows(dialog, "The sample saves are in");
  await press(dialog, "Close");
  await press(main, "saves.txt");
  await shows(dialog, "38 of 40 saves load.");
  await press(dialog, "Close");
  await follow(main, "the sample saves");
  await follow(
    main.getByRole("region", { name: "Handovers that link here" }),
    "Two saves from 1.3",
  );

  const hindrance = async () => (await home.call("task.list"))[0].waiting.hindrance;
  await shows(main, "the task of Quality is blocked");
  expect(await hindrance()).toBe("handoff");
  await follow(page.getByRole("navigation"), "Tasks");
  await follow(main, (await home.call("task.list"))[0].title);
  await follow(field(page, "Next step"), "Two saves from 1.3");
  await press(main, "Decline it");
  await field(dialog, "Why").fill("We dropped 1.3.");
  await press(dialog, "Decline it");
  await shows(main, "Declined by you");
  expect(await hindrance()).toBe(null);

  await follow(main, "All handovers");
  await press(main, "Hand over a finding");
  await field(dialog, "To").selectOption("delivery");
  await field(dialog, "Topic").fill("A <i>new</i> date");
  await field(dialog, "What you found").fill("See [[h-2]], and ask [[Quality]].");
  await field(dialog, "What it means for them").fill("We ship on Friday.");
  await field(dialog, "What they should do").fill("review dependency");
  await press(dialog, "Hand over a finding");
  await shows(main.getByRole("heading", { level: 1 }), "A <i>new</i> date");
  await press(main, "Withdraw it");
  await shows(main, "Withdrawn by you");
  await follow(main.getByRole("article"), "Quality");
  await shows(main.getByRole("region", { name: "Handovers that link here" }), "A <i>new</i> date");
});
