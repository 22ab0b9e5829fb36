import { untrack } from "svelte";
import type { BusError, Highlight, SearchFor, SearchResults } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import type { OpenCity } from "../city/city";
import { coalesce } from "../live/coalesce";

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

/** Whether an excerpt would only say its title again. */
export const repeats = ({ before, found, after }: Highlight, title: string) =>
  `${before}${found}${after}` === title;
