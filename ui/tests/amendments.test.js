import { expect } from "vitest";
import { field, follow, followMore, press, shows, test } from "./hall";

test("the owner is told of an amendment, keeps their own edit beside it, and repeals it", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Buyer", "--runtime", "external"]);
  await page.goto(await home.address());
  await followMore(page, "City rules");
  await press(page, "Edit");
  await field(page, "The city rules").fill("- Mine.");

  const as = (...words) => home.run(["amendment", ...words, "--as", "buyer"]);
  const diff = "diff --git a/C b/C\n--- a/C\n+++ b/C\n+- Ask <img src=x> twice.";
  const { id } = await as("propose", "Ask twice", "--reason", "It helps.", "--diff", diff);
  await as("respond", id, "agree");
  await shows(field(page, "The other version"), "Ask <img src=x> twice.");
  await field(page, "Your version").fill("- Mine.\n- Ask <img src=x> twice.");
  await press(page, "Save mine");
  await shows(page.getByRole("document", { name: "The rules in force" }), "Mine.");

  await follow(page, "Needs you");
  await shows(page.getByRole("main"), "Your agents changed the city rules");
  await follow(page.getByRole("main"), "Open");
  await shows(page.getByRole("insertion"), "Ask <img src=x> twice.");
  expect(await page.getByRole("deletion").count()).toBe(0);
  await press(page, "Undo it…");
  await press(page.getByRole("dialog"), "Undo the change");
  await shows(page.getByRole("main"), "The owner undid it.");
  expect(await page.getByRole("main").locator("img").count()).toBe(0);
  expect((await home.call("constitution.get")).text).toBe("- Mine.");
});

test("a suggestion from the record is put to the vote, and rejected", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Buyer", "--runtime", "external"]);
  for (const title of ["Flour", "Salt", "Yeast"]) {
    const task = { title, tags: ["orders"], stakes: "low", hold: true };
    const { id } = await home.call("task.open", task);
    await home.run(["task", "claim", id, "--as", "buyer"]);
    await home.call("task.settle", { taskId: id, quality: 1 });
  }
  await page.goto(await home.address());
  const [main, dialog] = [page.getByRole("main"), page.getByRole("dialog")];
  await followMore(page, "City rules");
  await press(page, "Suggest changes");
  await shows(dialog, "Work on orders has an average score of 1.0, over 3 results.");
  await press(dialog.locator(".card", { hasText: "Take more care" }), "Put it to the vote");
  await press(dialog, "Close");
  await shows(main, "Waiting for Buyer.");
  await press(main, "Reject");
  await shows(main, "The owner rejected it.");
  expect(await home.call("amendment.reflect")).toMatchObject([{ finding: "stakes-orders" }]);
});
