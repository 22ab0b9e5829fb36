import { onMount } from "svelte";
import type { Away } from "../bus/protocol.generated";
import type { OpenCity } from "../city/city";
import { coalesce } from "../live/coalesce";
import { bus } from "../live/core.svelte";
import { concerns } from "../live/topics";

/** A glance at another window is not an absence. */
const SHORTEST_MS = 60_000;

/**
 * What the owner missed in a city. While they look and nothing is left to tell, the core is kept
 * told that they have seen it all, since a closing window gets no last word.
 */
export class Absence {
  summary = $state.raw<Away | null>(null);
  #leftAt?: number;
  #asking = false;

  constructor(private city: OpenCity) {
    onMount(() => {
      if (!document.hasFocus()) this.#leftAt = Date.now();
      void this.#ask();
      return bus.watch({
        event: (id, event) => id === city.id && concerns(event, "overview") && this.#look(),
        reconnected: this.#look,
      });
    });
  }

  leave = () => (this.#leftAt ??= Date.now());

  comeBack = () => {
    const wasAway = Date.now() - (this.#leftAt ?? Infinity) >= SHORTEST_MS;
    this.#leftAt = undefined;
    if (wasAway) void this.#ask();
    else this.#look();
  };

  dismiss = () => {
    this.summary = null;
    this.#look();
  };

  async #ask() {
    this.#asking = true;
    // A city that cannot be read says so on its own screen.
    this.summary = await this.city.call("away.get", {}).catch(() => this.summary);
    this.#asking = false;
    this.#look();
  }

  #look = coalesce(async () => {
    if (this.summary || this.#asking || this.#leftAt) return;
    // If this is lost, the next summary only begins earlier.
    await this.city.call("away.seen", {}).catch(() => undefined);
  });
}
