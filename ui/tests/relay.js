// A real relay, and an owner on another computer who has joined it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { Home, PROGRAM, ROOT } from "./home.js";

export const NATS = join(ROOT, ".tools/nats/bin");

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Relay {
  /** Its far owner is `imprenta`, with the city Print Shop. */
  static async start() {
    const far = await Home.make();
    far.env.AGENTS_CITY_USER = "imprenta";
    far.env.PATH += `:${NATS}`;
    await far.run(["cities", "create", "Print Shop"]);
    await far.run(["relay", "init", "relay", "--listen", `127.0.0.1:${await freePort()}`]);
    const options = { env: far.env, cwd: far.path, stdio: "ignore" };
    const relay = new Relay(far, spawn(PROGRAM, ["relay", "serve", "relay"], options));
    await relay.admit(far, "imprenta");
    return relay;
  }

  constructor(far, server) {
    this.far = far;
    this.server = server;
  }

  async credential(name) {
    return (await this.far.run(["relay", "add-owner", "relay", name])).credential;
  }

  async admit(home, name) {
    const input = await this.credential(name);
    execFileSync(PROGRAM, ["relay", "join", "--in-file"], { env: home.env, input });
  }

  async stop() {
    this.server.kill();
    await once(this.server, "exit");
    await this.far.remove();
  }
}
