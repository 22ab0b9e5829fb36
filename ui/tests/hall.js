// A real browser on the page of a real core.

import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, test as base } from "vitest";
import { Home, PATIENCE_MS, ROOT } from "./home.js";

export { Home };

async function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw Error("Put `chromium` on PATH, or name it in CHROMIUM.");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern
  home: async ({}, use) => {
    const home = await Home.make();
    await use(home);
    await home.remove();
  },

  browser: [
    // eslint-disable-next-line no-empty-pattern -- as above
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],

  // A new page has its own storage, and closing it closes the tabs that it opened.
  page: async ({ browser, task }, use) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 820 } });
    page.setDefaultTimeout(PATIENCE_MS);
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (line) => {
      if (line.text().includes("Content Security Policy")) complaints.push(line.text());
    });
    await use(page);
    if (task.result?.state === "fail") {
      await page.screenshot({ path: join(ROOT, "test-results", `${task.name}.png`) });
    }
    await page.context().close();
    expect(complaints).toEqual([]);
  },
});

/** Opens the Hall of a new city whose chair plays these rules. */
export async function openWithChair(home, page, rules) {
  await home.run(["cities", "create", "Product"]);
  await home.run(["seat", "--runtime", await home.scripted("chair", rules)]);
  await mkdir(home.shared(), { recursive: true });
  await home.call("agents.grant", {
    agent: "seat",
    grant: { type: "folder", path: home.shared() },
  });
  await page.goto(await home.address());
  const message = page.getByLabel("Message to");
  const ask = async (text) => {
    await eventually(() => message.inputValue()).toBe("");
    await message.fill(text);
    await message.press("Enter");
  };
  return { message, ask, log: page.getByRole("log") };
}

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });
export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
export const follow = (within, name) => within.getByRole("link", { name }).first().click();
export const field = (within, label) => within.getByLabel(label, { exact: true });

/** Goes to a screen that is under More. */
export async function followMore(page, name) {
  await page.getByRole("navigation", { name: "City" }).getByRole("link", { name: "More" }).click();
  await page.getByRole("heading", { name: "More", level: 1 }).waitFor();
  await page.getByRole("main").getByRole("link", { name, exact: true }).click();
}

/** Whether it can be seen with no scrolling, and nothing lies over its middle. */
export const isInView = (locator) =>
  locator.evaluate((it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

export function shows(locator, text) {
  return eventually(() => locator.innerText()).toContain(text);
}
