import { untrack } from "svelte";
import type { BusError, Highlight, SearchFor } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import type { OpenCity } from "../city/city";
import { coalesce } from "../live/coalesce";

/** While files are still being read, a search of them is made again this often. */
const AGAIN_MS = 3000;

/** What the core finds for words that are being typed. One search runs at a time. */
export class Findings<T> {
  text = $state("");
  error = $state.raw<BusError>();
  /** The last answer, which stays until the next one comes. */
  value = $state.raw<T>();
  #answered = $state("");
  readonly refresh: () => void;

  constructor(find: (text: string) => Promise<T>) {
    this.refresh = coalesce(async () => {
      const text = this.words;
      try {
        this.value = text ? await find(text) : undefined;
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

/** Decisions and conversations. They do not wait for files, which take longer. */
export const recordFindings = (city: OpenCity, options: Omit<SearchFor, "text">) =>
  new Findings((text) => city.call("search", { ...options, without: "files", text }));

export function fileFindings(city: OpenCity, limit: number) {
  const findings = new Findings((text) => city.call("files.search", { text, limit, quick: true }));
  $effect(() => {
    if (findings.value?.complete !== false) return;
    const timer = setTimeout(findings.refresh, AGAIN_MS);
    return () => clearTimeout(timer);
  });
  return findings;
}

/** Whether an excerpt would only say its title again. */
export const repeats = ({ before, found, after }: Highlight, title: string) =>
  `${before}${found}${after}` === title;
