import { expect } from "vitest";
import { eventually, field, follow, press, shows, test } from "./hall";
import { requireNoNetwork } from "./home";
import { startGateway, startOllama } from "./ollama";

async function nameTheCity(home, page) {
  await page.goto(await home.address());
  await field(page, "City name").fill("Clinic");
  await press(page, "Next: the chair");
  await shows(page.getByRole("main"), "What do you have?");
}

const status = (home) => home.call("city.status");

test("a model on this computer is tried before it is chosen, for a private city", async ({
  home,
  page,
}) => {
  requireNoNetwork();
  await home.run(["providers", "add", await startOllama(), "--name", "Ollama"]);
  await nameTheCity(home, page);
  await shows(field(page, "What this means"), "To Anthropic");
  await field(page, "A Claude plan").focus();
  for (const key of Array(3).fill("ArrowDown")) await page.keyboard.press(key);
  await shows(field(page, "gpt-oss:120b-cloud"), "Not on this computer");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows(field(page, "llama3.2:1b"), "Too weak");
  await press(page, "Create the city");
  expect(
    await field(page, "A model on this computer").evaluate((it) => it.validationMessage),
  ).toContain("Try one");

  await press(page, "Try qwen3:14b");
  await shows(field(page, "What this means"), "They stay on this computer");
  await field(page, "Make it private: nothing leaves this computer").check();
  await press(page, "Create the city");
  await shows(page.getByRole("main"), "Who works in Clinic?");
  expect(await status(home)).toMatchObject({
    city: { private: true },
    seat: { runtime: "opencode", provider: "ollama", model: "qwen3:14b" },
  });

  const { id } = (await status(home)).city;
  await page.evaluate((to) => (location.hash = to), `city=${id}&view=city`);
  await press(page, "Turn it off…");
  await press(page, "Turn it off");
  await eventually(async () => (await status(home)).city.private).toBe(false);
});

test("a provider is added by its address and key, and a wrong key loses nothing", async ({
  home,
  page,
}) => {
  home.env.AGENTS_CITY_SECRETS = "file";
  await nameTheCity(home, page);
  await field(page, "A key").check();
  await press(page, "Enter the key…");
  await field(page, "Who is the key from?").selectOption("other");
  await field(page, "Address").fill(await startGateway("right"));
  await field(page, "Call it").fill("Our firm");
  await field(page, "API key").fill("wrong");
  await press(page, "Add this provider");
  await shows(page.getByRole("alert"), "did not accept the key");
  await field(page, "API key").fill("right");
  await press(page, "Try again");
  await field(page, "Model at Our firm").fill("firm-large");
  await shows(field(page, "What this means"), "To localhost");
  await press(page, "Create the city");
  await follow(page, "Go on with only the chair");
  expect((await status(home)).seat).toMatchObject({ provider: "our-firm", model: "firm-large" });

  await follow(page, "Go to the Hall");
  await follow(page, "Settings");
  await press(page, "Remove Our firm");
  await eventually(() => home.call("providers.list")).toEqual([]);
});

test("a gateway in the owner's variables is named and offered", async ({ home, page }) => {
  const gateway = { ANTHROPIC_BASE_URL: "https://ai.firm.test", ANTHROPIC_AUTH_TOKEN: "dummy" };
  Object.assign(home.env, gateway, { AGENTS_CITY_SECRETS: "file" });
  await home.install("claude");
  await home.run(["cities", "create", "Product"]);
  await page.goto(await home.address());
  await follow(page, "Settings");
  const card = page.getByRole("listitem", { name: "Claude Code" });
  await shows(card, "Gateway found");
  await shows(card, "ANTHROPIC_BASE_URL and ANTHROPIC_AUTH_TOKEN");
  await press(card, "Use my gateway");
  await shows(card, "for ai.firm.test");
});
