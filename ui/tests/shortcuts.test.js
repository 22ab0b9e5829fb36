import { mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, field, press, shows, test } from "./hall";

const onLinux = test.runIf(process.platform === "linux");

/** The colour in the middle of the icon that is drawn in there. */
const middleOf = (within) =>
  within.locator("canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.width / 2, 1, 1);
    return [...data];
  });

async function open(home, page, screen) {
  await home.run(["cities", "create", "Bakery"]);
  await page.goto(`${await home.address()}&${screen}`);
}

async function choose(page, name) {
  await press(page, "Choose a picture…");
  await press(page.getByRole("dialog"), name);
}

test("a picture becomes the icon, a wrong file is refused, and the emblem comes back", async ({
  home,
  page,
}) => {
  await page.setContent('<body style="background: rgb(200 30 40)">');
  await page.screenshot({ path: join(home.path, "red.png") });
  await home.write("notes.png", "Not a picture.");
  await open(home, page, "view=city");
  const switcher = field(page, "Bakery: switch city");
  await eventually(async () => (await middleOf(switcher))[3]).toBe(255);
  const emblem = await middleOf(switcher);

  await choose(page, "notes.png");
  await shows(page.getByRole("alert"), "is not a PNG, JPEG, WebP or ICO picture");
  await choose(page, "red.png");
  await eventually(() => middleOf(switcher)).toEqual([200, 30, 40, 255]);
  await eventually(() => middleOf(field(page, "Icon"))).toEqual([200, 30, 40, 255]);

  await press(page, "Go back to its emblem");
  await eventually(() => middleOf(switcher)).toEqual(emblem);
});

onLinux("shortcuts are added, follow a new name, and are removed", async ({ home, page }) => {
  const desktop = join(home.path, "Desktop");
  await mkdir(desktop);
  await open(home, page, "view=city");
  for (const row of [field(page, "To the chair"), field(page, "To the map")]) {
    await press(row, "Add to desktop");
    await shows(row, "It is in your “Desktop” folder and your applications menu.");
  }
  await press(field(page, "To the chair"), "Remove");
  await eventually(() => readdir(desktop)).toHaveLength(1);

  await field(page, "Name").fill("Patisserie");
  await press(page, "Save");
  const [entry] = await readdir(desktop);
  await eventually(() => readFile(join(desktop, entry), "utf8")).toContain("Name=Patisserie (map)");
});

onLinux("the end of first run offers a shortcut", async ({ home, page }) => {
  await open(home, page, "view=new-agent&id=ready");
  const offer = field(page, "A shortcut to this city");
  await press(offer, "Add to desktop");
  await shows(offer, "It is in your applications menu.");
  expect(await readdir(join(home.path, ".local/share/applications"))).toHaveLength(1);
});
