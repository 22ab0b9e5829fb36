// A real core in a scratch home.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { on, once } from "node:events";
import {
  chmod,
  copyFile,
  mkdir,
  mkdtemp,
  readFile,
  realpath,
  rm,
  symlink,
  writeFile,
} from "node:fs/promises";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import WebSocket from "ws";

export const ROOT = resolve(import.meta.dirname, "../..");
export const PROGRAM = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/agents-city");
export const MODELS = join(ROOT, ".tools/models");
export const SAMPLES = join(ROOT, "src-tauri/crates/formats/tests/fixtures");
export const PATIENCE_MS = 30_000;

/** For a test that starts a real runtime, or has the core look at this computer's usual ports. */
export function requireNoNetwork() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some(({ internal }) => !internal)) {
    throw Error("This may run only with no network: use `npm run test:browser`, on Linux.");
  }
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
    requireNoNetwork();
    const program = join(this.path, folder, runtime);
    await mkdir(dirname(program), { recursive: true });
    await symlink(await realpath(join(ROOT, ".tools/runtimes/bin", runtime)), program);
    return program;
  }

  /** Starts a core for which bubblewrap fails, until the file that this gives is removed. */
  async breakCage() {
    const [bwrap, real] = ["/usr/bin/bwrap", join(this.path, "real-bwrap")];
    await copyFile(bwrap, real);
    const fault = await this.write("fault", "bwrap: No permissions to create new namespace");
    const script = `#!/bin/sh\n/bin/cat '${fault}' >&2 2>&- && exit 1\nexec '${real}' "$@"\n`;
    const standIn = await this.write("bwrap", script);
    await chmod(standIn, 0o755);
    const words = ["--dev-bind", "/", "/", "--ro-bind", standIn, bwrap, PROGRAM, "cities", "list"];
    await promisify(execFile)(bwrap, words, { env: this.env });
    return fault;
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

  /** A new city's colour is left to chance, so a test of looks gives it one. */
  async paint(colour) {
    const file = join((await this.run(["cities", "current"])).path, "city.yml");
    const text = await readFile(file, "utf8");
    await writeFile(file, `${text.replace(/^colour:.*\n/m, "")}colour: "${colour}"\n`);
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
    // A runtime that is being ended may still write a last file.
    await rm(this.path, { recursive: true, maxRetries: 5 });
  }
}
