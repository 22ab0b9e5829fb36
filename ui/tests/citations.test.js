import { rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { field, follow, followMore, openWithChair, press, shows, test } from "./hall.js";

const LEASE = "The rent is 1,450 euros.\nParking costs 300 euros.\n";

async function mount(home, agent) {
  const file = await home.write("papers/lease.md", LEASE);
  await home.run(["agents", "mount", "--agent", agent, "--src", dirname(file)]);
  return file;
}

test("an answer's citations and figures are marked, and open what is behind them", async ({
  home,
  page,
}) => {
  const { ask, log } = await openWithChair(home, page, [
    {
      when: ["do not hold"],
      steps: [{ say: "With papers/lease.md:2, it is **1,750** [= 1,450 + 300]." }],
    },
    { steps: [{ say: "See papers/lease.md:1 and papers/lease.md:40: 2,800 [= 2 * 1,450]." }] },
  ]);
  const file = await mount(home, "seat");
  await ask("What do we pay?");
  await shows(log.getByRole("button", { name: "line 40" }), "lease.md, line 40 not found");
  await shows(field(log, "What did not hold"), "2,800: wrong. It comes to 2900, not 2,800.");

  const dialog = page.getByRole("dialog");
  await press(log, "checked");
  await shows(dialog, "1,450 + 300 = 1750");
  await shows(dialog, "Parking costs 300 euros.");
  await press(dialog, "Close");

  await rename(file, join(dirname(file), "shop.md"));
  await press(log, "lease.md, line 1");
  await shows(dialog, "is now papers/shop.md");
  await shows(dialog, "The rent is 1,450 euros.");
});

test("a speech's citations are marked", async ({ home, page }) => {
  await openWithChair(home, page, []);
  await home.run(["agents", "add", "Ana", "--runtime", "external"]);
  await mount(home, "ana");
  await home.call("motion.raise", { question: "Move out?", roles: ["ana"] });
  const text = 'It is dear: papers/lease.md:1, and papers/lease.md:2 "free"';
  await home.run(["motion", "speak", "m-1", "--as", "ana", "--stance", "support", text]);
  await followMore(page, "Debates");
  await follow(page, "Move out?");
  const speech = field(page, "Round 1");
  await shows(speech.getByRole("button", { name: "line 2" }), "not found");
  expect(await speech.getByRole("button", { name: "line 1" }).getAttribute("title")).toMatch(
    /^Checked/,
  );
});
