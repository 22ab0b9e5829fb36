// A city whose folder was put back from an older copy, and whose database was deleted.

import { cp, rm } from "node:fs/promises";
import { join } from "node:path";

export async function prepare(home) {
  const { id, path } = await home.run(["cities", "create", "Bakery"]);
  await home.run(["agents", "add", "Counsel", "--runtime", "external"]);
  await home.run(["task", "open", "--title", "Read the lease", "--agent", "counsel"]);
  await home.run(["ask", "--agent", "counsel", "When does the lease end?"]);
  await home.run(["core", "stop"]);
  const copy = join(home.path, "copy");
  await cp(path, copy, { recursive: true });
  await home.run(["task", "open", "--title", "Count the flour", "--agent", "counsel"]);
  await home.run(["core", "stop"]);
  await rm(path, { recursive: true });
  await cp(copy, path, { recursive: true });
  await rm(join(home.path, ".agents-city/.runtime/cities", id, "city.sqlite3"));
}

export async function walk(home, you) {
  await you.scene("setback-notice", "records are from an earlier time");
  await you.press("See what happened");
  await you.scene("setbacks", "Accept the older records");
}
