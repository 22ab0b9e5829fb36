import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, Home, press, shows, test } from "./hall";
import { prepare } from "./tour/backups";

const region = (page, name) => page.getByRole("region", { name });

async function paste(within, label, path) {
  await field(within, label).fill(path);
  await field(within, label).press("Enter");
}

test("the owner looks over a city of the original tool, and continues its committee", async ({
  home,
  page,
}) => {
  await prepare(home);
  await page.goto(await home.address());
  await follow(page, "Have a look");

  await shows(region(page, "Commands and permissions"), "aider --no-auto-commits");
  await press(page, "Allow");
  await shows(region(page, "Folders that were found"), join(home.path, "Contracts"));
  await press(page, "Take away");
  await eventually(() => home.run(["agents", "mounts", "--agent", "counsel"])).toEqual([]);
  await page.getByRole("button", { name: "Take away" }).waitFor({ state: "detached" });
  await press(page, "These are right");
  await region(page, "Folders that were found").waitFor({ state: "detached" });

  await follow(page, "Open: Should we renew the lease?");
  await press(page, "Continue");
  await region(page, "Left open").waitFor({ state: "detached" });
  expect(await home.run(["mailbox", "read", "--as", "counsel"])).toHaveLength(1);
  expect(await home.run(["adoption"])).toMatchObject({ findings: [], unfinished: [] });
});

test("full_ a city is reset and restored, then exported and imported on another computer", async ({
  home,
  page,
}) => {
  const { id } = await home.run(["cities", "create", "Bakery"]);
  await home.run(["agents", "add", "Counsel", "--runtime", "external"]);
  const lease = await home.write("contracts/lease.md", "Ten years.");
  await home.run(["agents", "mount", "--agent", "counsel", "--src", dirname(lease)]);
  await home.call("agents.mount", { agent: "seat", src: dirname(lease), access: "read" });
  await page.goto(await home.address());
  const sidebar = page.getByRole("navigation", { name: "City" });
  async function openSettings() {
    await field(page, "Bakery: switch city").click();
    await page.getByRole("menuitem", { name: "Settings" }).click();
  }

  await openSettings();
  await press(page, "Reset this city…");
  await shows(page.getByRole("dialog"), dirname(lease));
  await shows(page.getByRole("dialog"), "The goal, the roles");
  await press(page, "Reset");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await eventually(() => sidebar.innerText()).not.toContain("Counsel");
  await openSettings();
  await press(page, "Restore Bakery, before a reset");
  await press(page, "Restore");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await shows(sidebar, "Counsel");

  await openSettings();
  await paste(page, "Folder to save in", join(home.path, "Nowhere"));
  await shows(page.getByRole("alert"), "is not a folder");
  await paste(page, "Folder to save in", home.path);
  const file = await region(page, "Export").getByRole("status").locator("strong").innerText();
  expect(await readFile(lease, "utf8")).toBe("Ten years.");

  const other = await Home.make();
  try {
    const moved = dirname(await other.write("legal/lease.md", "Ten years."));
    await page.goto(await other.address());
    await press(page, "Import a city…");
    await paste(page, "Path of the file", file);
    await shows(page.getByRole("dialog"), "1 folder to go");
    await shows(page.getByRole("dialog"), "Counsel can read and change it. Chair can read it.");
    await paste(page, "Path of contracts", join(other.path, "nowhere"));
    await press(page, "Import");
    await shows(page.getByRole("alert"), "does not exist");
    await press(page, "Change");
    await paste(page, "Path of contracts", moved);
    await press(page, "Import");
    await shows(sidebar, "Counsel");
    const mounts = await other.run(["agents", "mounts", "--agent", "counsel", "--city", id]);
    expect(mounts).toMatchObject([{ name: "contracts", target: moved }]);
  } finally {
    await page.goto("about:blank");
    await other.remove();
  }
});
