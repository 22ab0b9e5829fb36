import { untrack } from "svelte";
import { coalesce } from "../bus/coalesce";
import type { BusError, SearchFor, SearchResults } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import type { OpenCity } from "../city/city";

/** What the core finds for words that are being typed. One search runs at a time. */
export class Findings {
  text = $state("");
  error = $state.raw<BusError>();
  /** The last answer, which stays until the next one comes. */
  value = $state.raw<SearchResults>();
  #answered = $state("");
  readonly refresh: () => void;

  constructor(city: OpenCity, options: Omit<SearchFor, "text">) {
    this.refresh = coalesce(async () => {
      const text = this.words;
      try {
        this.value = text ? await city.call("search", { ...options, text }) : undefined;
        this.error = undefined;
      } catch (thrown) {
        this.value = undefined;
        this.error = asBusError(thrown);
      }
      this.#answered = text;
    });
    $effect(() => {
      void this.words;
      untrack(this.refresh);
    });
  }

  get words(): string {
    return this.text.trim();
  }

  get waiting(): boolean {
    return this.words !== this.#answered;
  }
}
