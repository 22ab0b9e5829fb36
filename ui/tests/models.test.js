import { expect, onTestFinished } from "vitest";
import { eventually, field, follow, openWithChair, press, shows, test } from "./hall.js";
import { MODELS } from "./home.js";
import { addCounsel, serveBadly } from "./model-hub.js";

const offerIn = (page) => page.getByRole("region", { name: "Models for your documents" });

test("the one question gives the size, and a bad download says why", async ({ home, page }) => {
  const hub = await serveBadly(home);
  onTestFinished(hub.close);
  await openWithChair(home, page, []);
  const offer = offerIn(page);
  await shows(page.getByRole("main"), "Your city has a chair");
  expect(await offer.count()).toBe(0);
  await addCounsel(home, 1);
  await shows(offer, "Read scans, and search by meaning?");
  expect(hub.asked).toBe(0);

  await press(offer, "Download 511 MB");
  await shows(offer, "9 of 511 MB");
  await page.reload();
  await shows(offer, "9 of 511 MB");
  await press(offer, "Cancel");
  await press(offer, "Download 511 MB");
  await shows(offer.getByRole("alert"), "not the file that its maker published");

  await press(offer, "No thanks");
  await eventually(() => offer.count()).toBe(0);
  await page.reload();
  await follow(page, "Counsel");
  await shows(page.getByRole("main"), "1 page with scans or pictures cannot be read");
  expect(await offer.count()).toBe(0);
});

test("scans are read once the models' folder is chosen in Settings", async ({ home, page }) => {
  await openWithChair(home, page, []);
  await addCounsel(home, 1);
  await follow(page, "Counsel");
  await follow(page, "the models");
  const settings = page.getByRole("region", { name: "Reading documents" });
  await shows(settings, "Not downloaded");
  await press(settings, "Take them from a folder…");
  const dialog = page.getByRole("dialog");
  await field(dialog, "Go to a path").fill(MODELS);
  await page.keyboard.press("Enter");
  await press(dialog, "Choose “models”");
  await shows(settings, "They are taken from");
  expect(await settings.getByText("Ready", { exact: true }).count()).toBe(2);

  await follow(page, "Counsel");
  await shows(page.getByRole("main"), "It has read the scans or pictures on 1 page.");
  expect(await offerIn(page).count()).toBe(0);
  await follow(page, "Settings");
  await press(settings, "Stop using this folder");
  await shows(settings, "Download 511 MB");
});
