// A real core in a scratch home, and a real browser on its page.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { expect, test as base } from "vitest";

const ROOT = resolve(import.meta.dirname, "../..");
const PROGRAM = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/agents-city");
const PATIENCE_MS = 30_000;

export async function launchBrowser() {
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

export class Home {
  static async make() {
    const path = await realpath(await mkdtemp(join(tmpdir(), "city-hall-")));
    await mkdir(join(path, "no-runtimes"));
    return new Home(path);
  }

  constructor(path) {
    this.path = path;
    this.env = {
      HOME: path,
      PATH: "/usr/bin:/bin",
      AGENTS_CITY_USER: "owner-of-tests",
      AGENTS_CITY_RUNTIME_PATH: join(path, "no-runtimes"),
    };
  }

  async run(words, input) {
    const all = [...words, "--json", ...(input ? ["--input", "-"] : [])];
    const running = promisify(execFile)(PROGRAM, all, { env: this.env, cwd: this.path });
    running.child.stdin.end(input && JSON.stringify(input));
    const { stdout } = await running.catch((failure) => {
      throw Error(`${failure.message}${failure.stdout}`);
    });
    return JSON.parse(stdout);
  }

  async write(name, text) {
    const path = join(this.path, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    return path;
  }

  /** The runtime of an agent that plays these rules. */
  async scripted(name, rules) {
    const script = await this.write(`${name}.json`, JSON.stringify({ rules }));
    return `acp:'${PROGRAM}' scripted-agent '${script}'`;
  }

  async address() {
    return (await this.run(["hall", "--no-browser"])).url;
  }

  async remove() {
    await this.run(["core", "stop"]);
    await rm(this.path, { recursive: true });
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern
  home: async ({}, use) => {
    const home = await Home.make();
    await use(home);
    await home.remove();
  },

  page: async ({ task }, use) => {
    const browser = await launchBrowser();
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
    await browser.close();
    expect(complaints).toEqual([]);
  },
});

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
export const follow = (within, name) => within.getByRole("link", { name }).first().click();
export const field = (within, label) => within.getByLabel(label, { exact: true });

export function shows(locator, text) {
  return expect.poll(() => locator.innerText(), { timeout: PATIENCE_MS }).toContain(text);
}
