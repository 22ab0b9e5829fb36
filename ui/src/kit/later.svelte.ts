import type { BusError } from "../bus/protocol.generated";

/** By then the first screen has been drawn. */
const SOON_MS = 1000;

const soon = new Promise((then) => setTimeout(then, SOON_MS));

/** A window that is only left open needs less. */
const onceInUse = new Promise((then) => {
  const begin = () => then(soon);
  addEventListener("keydown", begin, true);
  addEventListener("pointerdown", begin, true);
  // A window that opens under a resting pointer is told of a move of no length.
  addEventListener("pointermove", (it) => (it.movementX || it.movementY) && begin(), true);
});

export const UNREAD: BusError = {
  code: "unavailable",
  message: "This part of City Hall could not be opened.",
  hint: "Try again. If it happens again, close City Hall and open it again.",
};

/** Code that the app opens without, and reads once the window is in use, so that nobody waits for it. */
export class Later<T> {
  /** Undefined until it has been read. */
  loaded = $state.raw<T>();
  error = $state.raw<BusError>();
  #loading?: Promise<unknown>;

  constructor(private source: () => Promise<T>) {
    void onceInUse.then(() => this.load());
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
