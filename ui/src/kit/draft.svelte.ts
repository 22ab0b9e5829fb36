import { untrack } from "svelte";

/** What is being typed into a form. It outlives leaving the screen and closing the window. */
export class Draft<T extends object> {
  value: T;
  /** Told of each change. It is given nothing once the draft is blank again. */
  onkeep?: (typed?: T) => void;
  #key: string;
  #blank: string;

  constructor(key: string, blank: T) {
    this.#key = `draft:${key}`;
    this.#blank = JSON.stringify(blank);
    this.value = $state({ ...blank, ...JSON.parse(localStorage.getItem(this.#key) ?? "{}") });
    $effect(() => this.#keep());
  }

  get started(): boolean {
    return JSON.stringify(this.value) !== this.#blank;
  }

  clear() {
    this.value = JSON.parse(this.#blank);
    // The form may be gone before its effect runs again.
    this.#keep();
  }

  #keep() {
    const typed = JSON.stringify(this.value);
    untrack(() => this.onkeep?.(typed === this.#blank ? undefined : JSON.parse(typed)));
    try {
      if (typed === this.#blank) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, typed);
    } catch {
      // A paste larger than the storage quota stays on the screen, where it can be shortened.
    }
  }
}
