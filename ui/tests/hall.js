// A real core in a scratch home, and a real browser on its page.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { on, once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { networkInterfaces, tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { expect, test as base } from "vitest";
import WebSocket from "ws";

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
    await mkdir(join(path, "runtimes"));
    return new Home(path);
  }

  constructor(path) {
    this.path = path;
    this.env = {
      HOME: path,
      PATH: "/usr/bin:/bin",
      AGENTS_CITY_USER: "owner-of-tests",
      AGENTS_CITY_RUNTIME_PATH: join(path, "runtimes"),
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

  /** Sends one command to the running core, as the owner. */
  async call(command, input = {}) {
    const endpoint = await readFile(join(this.path, ".agents-city/.runtime/core.json"));
    const { url, token } = JSON.parse(endpoint);
    const socket = new WebSocket(url);
    await once(socket, "open");
    socket.send(JSON.stringify({ type: "hello", token, watch: false }));
    socket.send(JSON.stringify({ type: "request", id: randomUUID(), command, input }));
    for await (const [data] of on(socket, "message")) {
      const frame = JSON.parse(data);
      if (frame.type === "welcome") continue;
      socket.close();
      if (frame.error) throw Error(frame.error.message);
      return frame.result;
    }
  }

  /** Installs a pinned runtime's real program. */
  async install(runtime, folder = "runtimes") {
    if (
      Object.values(networkInterfaces())
        .flat()
        .some(({ internal }) => !internal)
    ) {
      throw Error(
        "A real runtime may run only with no network: use `npm run test:browser`, on Linux.",
      );
    }
    const program = join(this.path, folder, runtime);
    await mkdir(dirname(program), { recursive: true });
    await symlink(await realpath(join(ROOT, ".tools/runtimes/bin", runtime)), program);
    return program;
  }

  /** A path that the chair of `openWithChair` can see from inside its cage. */
  shared(name = "") {
    return join(this.path, "shared", name);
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

export function shows(locator, text) {
  return eventually(() => locator.innerText()).toContain(text);
}
