import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { AddProvider, BusError, Provider } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { Attempt } from "../kit/attempt.svelte";
import { bus } from "../live/core.svelte";
import { Live } from "../live/live.svelte";

/** The owner's own providers. This computer's ports are looked at only by `find`. */
export class Providers {
  readonly listing = new Live(() => bus.call("providers.list", {}));
  readonly finding = new Attempt();
  /** Why each did not answer when it was last asked, by its id. */
  readonly problems = new SvelteMap<string, BusError>();
  /** Both by `trialOf`. */
  readonly trying = new SvelteSet<string>();
  readonly failures = new SvelteMap<string, BusError>();

  get all(): Provider[] {
    return this.listing.value ?? [];
  }

  named(id?: string): Provider | undefined {
    return this.all.find((one) => one.id === id);
  }

  async add(input: AddProvider): Promise<Provider> {
    const added = await bus.call("providers.add", input);
    await this.#note([added]);
    return added;
  }

  async remove(provider: string) {
    await bus.call("providers.remove", { provider });
    await this.#note([]);
  }

  find() {
    return this.finding.run(async () => this.#note(await bus.call("providers.find", {})));
  }

  /** Says whether the model is fit for an agent. */
  async try(provider: string, model: string): Promise<boolean> {
    const key = trialOf(provider, model);
    if (this.trying.has(key)) return false;
    this.trying.add(key);
    this.failures.delete(key);
    try {
      const { weakness } = await bus.call("providers.try", { provider, model });
      await this.#note([]);
      return !weakness;
    } catch (thrown) {
      this.failures.set(key, asBusError(thrown));
      return false;
    } finally {
      this.trying.delete(key);
    }
  }

  async #note(asked: Provider[]) {
    for (const { id, problem } of asked) {
      if (problem) this.problems.set(id, problem);
      else this.problems.delete(id);
    }
    this.listing.value = await bus.call("providers.list", {});
  }
}

export const trialOf = (provider: string, model: string) => `${provider}/${model}`;
