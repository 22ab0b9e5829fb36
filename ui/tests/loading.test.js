import { follow, press, shows, test } from "./hall";

test("a screen whose code cannot be read says so, and is tried again", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  await page.goto(await home.address());
  await page.getByRole("navigation", { name: "City" }).waitFor();
  await page.route("**/*.js", (route) => route.abort());
  await follow(page.getByRole("navigation"), "Decisions");
  await shows(page.getByRole("main").getByRole("alert"), "could not be opened");

  await page.unrouteAll();
  await press(page.getByRole("main"), "Try again");
  await shows(page.getByRole("main"), "Nothing has been decided yet");
});
