import { SvelteMap } from "svelte/reactivity";
import type { BusError, Installing, Runtime, RuntimeStatus } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { bus } from "../live/core.svelte";

const BETWEEN_LOOKS_MS = 300;

/** The installs that are under way. They belong to the core, so they outlast any screen. */
export class Installs {
  readonly progress = new SvelteMap<Runtime, Installing>();
  readonly failures = new SvelteMap<Runtime, BusError>();

  constructor(private onstatus: (status: RuntimeStatus) => void) {}

  async start(runtime: Runtime) {
    if (this.progress.has(runtime)) return;
    this.failures.delete(runtime);
    const begun = { runtime, stage: "downloading", receivedBytes: 0, expectedBytes: null } as const;
    this.progress.set(runtime, begun);
    const reply = bus.call("runtimes.install", { runtime });
    void this.#follow(runtime);
    try {
      this.onstatus(await reply);
    } catch (thrown) {
      const error = asBusError(thrown);
      const cancelled = error.code === "wrong_state";
      if (!cancelled) this.failures.set(runtime, error);
    } finally {
      this.progress.delete(runtime);
    }
  }

  cancel(runtime: Runtime) {
    return bus.call("installs.cancel", { runtime });
  }

  /** Takes up those that were begun elsewhere, or before the page was loaded. */
  async join() {
    for (const { runtime } of await bus.call("installs.list", {})) void this.start(runtime);
  }

  async #follow(runtime: Runtime) {
    while (this.progress.has(runtime)) {
      const now = (await bus.call("installs.list", {})).find((one) => one.runtime === runtime);
      if (now && this.progress.has(runtime)) this.progress.set(runtime, now);
      await new Promise((resolve) => setTimeout(resolve, BETWEEN_LOOKS_MS));
    }
  }
}
