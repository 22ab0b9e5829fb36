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

test("a press opens its menu, though the menu's code comes while it is held", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Product"]);
  let letCome;
  const isHeld = new Promise((then) => (letCome = then));
  await page.route("**/bits-*.js", (route) => isHeld.then(() => route.continue()));
  await page.goto(await home.address());
  await page.getByRole("button", { name: "switch city" }).hover();
  await page.mouse.down();
  letCome();
  await page.locator("[data-dialog-trigger]").first().waitFor();
  await page.mouse.up();
  await shows(page.getByRole("menu"), "All cities");
});
