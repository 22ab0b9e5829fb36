// A task that has changed a repository and a folder of documents.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { until } from "./visitor.js";

const BEFORE = `export const CURRENCY = "EUR";

export function total(basket) {
  let sum = 0;
  for (const item of basket) {
    sum += item.price;
  }
  return sum;
}
`;
const AFTER = BEFORE.replace("item.price;", "item.price * item.count; // <b>each</b>");
const WORK = `cd ~/.agents-city/.runtime/worktrees/*/*/shop || exit
cat > basket.js <<'END'\n${AFTER}END
echo 'Two teas cost twice as much as one.' > basket.test.md
echo 'tea,2,6' > totals.csv
echo 'The total counts every item.' > ~/handbook/till.md`;

/** What these lines print in the owner's checkout. */
export async function inShop(home, lines) {
  const options = { env: home.env, cwd: join(home.path, "shop") };
  return (await promisify(execFile)("/bin/sh", ["-c", lines], options)).stdout.trim();
}

export async function prepare(home) {
  await home.run(["cities", "create", "Tea shop"]);
  await home.write(".gitconfig", "[user]\nname = The Owner\nemail = owner@example.com\n");
  await home.write("shop/basket.js", BEFORE);
  await home.write("shop/.gitignore", "*.csv\n");
  await home.write("handbook/till.md", "The total counts one of each item.\n");
  await inShop(home, "git init -q -b main && git add -A && git commit -qm First");
  await inShop(home, "git init -q --bare ../hub.git && git remote add origin ../hub.git");

  const submit = { call: "task_submit", input: { summary: "The total now counts every item." } };
  const scripted = await home.scripted("till", [{ steps: [submit] }]);
  const job = await home.write("work.sh", `(${WORK}\n)\nexec "$@"\n`);
  const runtime = scripted.replace("acp:", `acp:/bin/sh '${job}' `);
  await home.run(["agents", "add", "Till", "--runtime", runtime]);
  for (const name of ["shop", "handbook"]) {
    await home.call("agents.mount", { agent: "till", src: join(home.path, name) });
  }
  await home.call("guardrail.add", { text: "Counts matter", command: "grep -c count basket.js" });
}

export async function open(home) {
  const task = { title: "Count every item in the basket", agent: "till", checker: "owner" };
  return (await home.call("task.open", task)).id;
}

export async function accept(home, taskId) {
  await until("accept the task", () => home.call("task.settle", { taskId, quality: 5 }));
}

export async function walk(home, { go, press, reach, scene, see, dialog }) {
  const city = (await home.run(["cities", "current"])).id;
  const setup = "echo 'npm error: package-lock.json is missing'; exit 1";
  await home.call("repository.set", { path: join(home.path, "shop"), setup, copy: [".env"] });
  const id = await open(home);
  await go({ city, view: "tasks", id });
  await reach("Go on without it");
  await scene("hitch", "package-lock.json is missing");
  await press("Go on without it");
  await see("Passed");
  await accept(home, id);
  await see("Accept the changes");
  await reach("Next step");
  await scene("waiting", "Its changes wait for you.");
  await press("basket.js");
  await see("item.count");
  await reach("Changes to basket.js");
  await scene("review", "Keep them apart");
  await dialog("ask", "Ask for changes", "What should change?");
  await dialog("discard", "Discard…", "cannot be undone");

  await inShop(home, "sed -i.old s/item.price/item.cost/ basket.js");
  await press("Accept the changes");
  await reach("Accept, and keep mine too");
  await scene("in-the-way", "basket.js");
  await inShop(home, "git commit -qam Cost");
  await go({ city, view: "city" });
  await reach("Code projects");
  await go({ city, view: "tasks", id });
  await reach("Ask Till to combine the two");
  await scene("conflict", "cannot be accepted as they are");

  await press("Discard…");
  await press("Discard them");
  await scene("discarded", "Your folder is as it was.");

  await go({ city, view: "city" });
  await reach("Code projects");
  await scene("settings", "Set-up command");
}
