import { createContext, onMount, untrack } from "svelte";
import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { BusError, CageStatus, Runtime, RuntimeStatus } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { Attempt } from "../kit/attempt.svelte";
import { bus } from "../live/core.svelte";
import { Live } from "../live/live.svelte";
import { Installs } from "./installs.svelte";
import { Models } from "./models.svelte";
import { Providers } from "./providers.svelte";

/** This computer's runtimes, cage and models. Checking a runtime runs it, so that waits until one is shown. */
export class Machine {
  readonly listing = new Live(() => bus.call("runtimes.list", {}));
  readonly checking = new SvelteSet<Runtime>();
  readonly refusals = new SvelteMap<Runtime, BusError>();
  readonly installs = new Installs((status) => this.note(status));
  readonly models = new Models();
  readonly providers = new Providers();
  readonly cageCheck = new Attempt();
  cage = $state.raw<CageStatus>();

  get runtimes(): RuntimeStatus[] {
    return this.listing.value ?? [];
  }

  /** Nothing for a program of the owner's own, or for an agent that joins from outside. */
  named(runtime: Runtime): RuntimeStatus | undefined {
    return this.runtimes.find((one) => one.runtime === runtime);
  }

  /** Checks each runtime that is found, for as long as the calling component lives. */
  checkWhileShown() {
    const asked: Runtime[] = [];
    onMount(() => {
      this.listing.refresh();
      this.providers.listing.refresh();
      void this.installs.join();
    });
    $effect(() => {
      for (const { runtime, readiness } of this.runtimes) {
        if (readiness !== "unchecked" || asked.includes(runtime)) continue;
        asked.push(runtime);
        untrack(() => void this.check(runtime));
      }
    });
  }

  async check(runtime: Runtime) {
    if (this.checking.has(runtime)) return;
    try {
      await this.#learn(runtime, bus.call("runtimes.check", { runtime }));
    } catch (thrown) {
      this.refusals.set(runtime, asBusError(thrown));
    }
  }

  pick(runtime: Runtime, path: string | null) {
    return this.#learn(runtime, bus.call("runtimes.pick", { runtime, path }));
  }

  setKey(runtime: Runtime, key: string | null, address?: string) {
    return this.#learn(runtime, bus.call("runtimes.key", { runtime, key, address }));
  }

  useGateway(runtime: Runtime) {
    return this.#learn(runtime, bus.call("runtimes.gateway", { runtime }));
  }

  checkCage() {
    return this.cageCheck.run(async () => (this.cage = await bus.call("cage.check", {})));
  }

  async agreeToNoCage(agreed: boolean) {
    this.cage = await bus.call("cage.agree", { agreed });
  }

  note(status: RuntimeStatus) {
    const { runtime } = status;
    this.listing.value = this.runtimes.map((one) => (one.runtime === runtime ? status : one));
    // A list that was already on its way may be older than this check.
    this.listing.refresh();
  }

  async #learn(runtime: Runtime, reply: Promise<RuntimeStatus>) {
    this.checking.add(runtime);
    this.refusals.delete(runtime);
    try {
      this.note(await reply);
    } finally {
      this.checking.delete(runtime);
    }
  }
}

export const [getMachine, setMachine] = createContext<Machine>();
