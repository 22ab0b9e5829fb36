import { expect } from "vitest";
import { field, follow, press, shows, test } from "./hall";

test("the owner is told of an amendment, keeps their own edit beside it, and repeals it", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Buyer", "--runtime", "external"]);
  await page.goto(await home.address());
  await follow(page, "Assembly");
  await follow(page, "Constitution");
  await press(page, "Edit");
  await field(page, "The constitution").fill("- Mine.");

  const as = (...words) => home.run(["amendment", ...words, "--as", "buyer"]);
  const diff = "+- Ask <img src=x> twice.";
  const { id } = await as("propose", "Ask twice", "--reason", "It helps.", "--diff", diff);
  await as("respond", id, "agree");
  await shows(field(page, "The other version"), "Ask <img src=x> twice.");
  await field(page, "Your version").fill("- Mine.\n- Ask <img src=x> twice.");
  await press(page, "Save mine");
  await shows(page.getByRole("document", { name: "The text in force" }), "Mine.");

  await follow(page, "Needs you");
  await shows(page.getByRole("main"), "Your agents changed their constitution");
  await follow(page.getByRole("main"), "Open");
  await press(page, "Repeal");
  await shows(page.getByRole("main"), "The owner repealed it.");
  expect(await page.getByRole("main").locator("img").count()).toBe(0);
  expect((await home.call("constitution.get")).text).toBe("- Mine.");
});
