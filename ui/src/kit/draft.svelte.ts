/** What is being typed into a form. It outlives leaving the screen and closing the window. */
export class Draft<T extends object> {
  value: T;
  #key: string;
  #blank: string;

  constructor(key: string, blank: T) {
    this.#key = `draft:${key}`;
    this.#blank = JSON.stringify(blank);
    this.value = $state({ ...blank, ...JSON.parse(localStorage.getItem(this.#key) ?? "{}") });
    $effect(() => this.#keep());
  }

  clear() {
    this.value = JSON.parse(this.#blank);
    // The form may be gone before its effect runs again.
    this.#keep();
  }

  #keep() {
    const typed = JSON.stringify(this.value);
    try {
      if (typed === this.#blank) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, typed);
    } catch {
      // A paste larger than the storage quota stays on the screen, where it can be shortened.
    }
  }
}
