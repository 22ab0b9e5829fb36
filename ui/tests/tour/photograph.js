// What `tools/tour` runs.

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Home, ROOT } from "../home.js";
import { visitor } from "./visitor.js";
import { WALKS } from "./walks.js";
import { withWindow } from "./window.js";

const FOLDER = join(ROOT, "test-results/tour");
const THEMES = { light: "Adwaita", dark: "Adwaita:dark" };
const SIZES = [
  [900, 600],
  [1440, 900],
];

/** Those that the command line names, or else all. */
function wanted(all) {
  const named = Object.entries(all).filter(([name]) => process.argv.includes(name));
  return named.length > 0 ? named : Object.entries(all);
}

await mkdir(FOLDER, { recursive: true });
for (const [city, { prepare, walk }] of wanted(WALKS)) {
  for (const [theme, GTK_THEME] of wanted(THEMES)) {
    const home = await Home.make();
    try {
      await prepare(home);
      await withWindow({ ...home.env, GTK_THEME }, async ({ evaluate, photograph }) => {
        async function look(scene) {
          // Each scene begins at the size at which the last one ended.
          for (const size of SIZES.reverse()) {
            const name = `${city}-${scene}.${theme}.${size.join("x")}.png`;
            await photograph(join(FOLDER, name), ...size);
          }
        }
        await walk(home, visitor(evaluate, look)).catch(async (failure) => {
          await look("stuck");
          throw failure;
        });
      });
    } finally {
      await home.remove();
    }
  }
}
console.log(`The pictures are in ${FOLDER}.`);
