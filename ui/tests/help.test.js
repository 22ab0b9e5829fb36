import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, follow, followMore, press, test } from "./hall";
import { ROOT } from "./home";

const GUIDE = join(ROOT, "docs/guide");

test("Help shows every page of the guide, with its links and pictures", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  const [address, requests] = [await home.address(), []];
  page.on("request", (request) => requests.push(new URL(request.url())));
  await page.goto(address);
  const sidebar = page.getByRole("navigation", { name: "City" });
  await followMore(page, "Memory");
  await page.getByRole("heading", { name: "Memory", exact: true }).waitFor();
  const isHelp = ({ pathname }) => pathname.includes("/Help-");
  expect(requests.filter(isHelp)).toEqual([]);

  const files = (await readdir(GUIDE)).filter((file) => file.endsWith(".md"));
  const article = page.getByRole("article");
  async function showsPage(file) {
    const text = await readFile(join(GUIDE, file), "utf8");
    await article.getByRole("heading", { level: 1, name: text.match(/^# (.*)/)[1] }).waitFor();
    const links = await article.locator("a").evaluateAll((all) => all.map((it) => it.hash));
    const targets = links.map((hash) => `${new URLSearchParams(hash.slice(1)).get("id")}.md`);
    expect(files).toEqual(expect.arrayContaining(targets));
    const areDrawn = (all) => all.map((it) => it.naturalWidth > 0);
    const pictures = text.match(/!\[/g) ?? [];
    await eventually(() => article.locator("img").evaluateAll(areDrawn)).toEqual(
      pictures.map(() => true),
    );
    return targets;
  }

  await follow(sidebar, "Help");
  const listed = await showsPage("README.md");
  expect([...listed, "README.md"].toSorted()).toEqual(files.toSorted());
  for (const [index, file] of listed.entries()) {
    await article.getByRole("link").nth(index).click();
    await showsPage(file);
    await follow(page, "All topics");
    await showsPage("README.md");
  }
  expect(requests.some(isHelp)).toBe(true);
  expect(requests.filter(({ origin }) => origin !== new URL(address).origin)).toEqual([]);

  await followMore(page, "Memory");
  await article.waitFor({ state: "detached" });
  await press(page, "Search");
  await page.getByRole("option", { name: "Help" }).click();
  await showsPage("README.md");
});
