import { Live, type Ask } from "./live.svelte";

/** The newest of a list that grows with use, kept true, with more on demand. */
export class Pages<T> {
  readonly #live: Live<{ items: T[]; more: boolean }>;
  readonly #size: number;
  #limit: number;

  constructor(read: (ask: Ask, limit: number) => Promise<T[]>, size = 30) {
    this.#limit = this.#size = size;
    this.#live = new Live(async (ask) => {
      const limit = this.#limit;
      // One more than is shown tells whether there are more.
      const found = await read(ask, limit + 1);
      return { items: found.slice(0, limit), more: found.length > limit };
    });
  }

  /** Undefined until the first page has come. */
  get items(): T[] | undefined {
    return this.#live.value?.items;
  }

  get more(): boolean {
    return this.#live.value?.more ?? false;
  }

  get error() {
    return this.#live.error;
  }

  readonly refresh = () => this.#live.refresh();

  readonly showMore = () => {
    this.#limit += this.#size;
    this.refresh();
  };

  /** For when the filter has changed. */
  readonly startOver = () => {
    this.#limit = this.#size;
    this.refresh();
  };
}

/** A page, and after it whatever a link led to that lies further on. */
export function withSought<T extends { id: string }>(items: T[], sought: T[] = []): T[] {
  return [...items, ...sought.filter(({ id }) => items.every((it) => it.id !== id))];
}
