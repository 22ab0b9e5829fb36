import type { BusError } from "../bus/protocol.generated";

/** By then the first screen has been drawn. */
const SOON_MS = 1000;

export const UNREAD: BusError = {
  code: "unavailable",
  message: "This part of City Hall could not be opened.",
  hint: "Try again. If it happens again, close City Hall and open it again.",
};

/** Code that the app opens without, and reads soon after so that nobody waits for it. */
export class Later<T> {
  /** Undefined until it has been read. */
  loaded = $state.raw<T>();
  error = $state.raw<BusError>();
  #loading?: Promise<unknown>;

  constructor(private source: () => Promise<T>) {
    setTimeout(() => this.load(), SOON_MS);
  }

  load(): Promise<unknown> {
    return (this.#loading ??= this.source().then(
      (loaded) => (this.loaded = loaded),
      () => (this.error = UNREAD),
    ));
  }

  /** The same as `loaded`, for what must be shown now. */
  get needed(): T | undefined {
    void this.load();
    return this.loaded;
  }
}
