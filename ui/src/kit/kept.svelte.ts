import { untrack } from "svelte";
import type { BusError, CityId } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { bus } from "../live/core.svelte";
import type { Draft } from "./draft.svelte";

/** Drafts are read and written in turn, so that a form finds what the last one left. */
let turn = Promise.resolve();

/** A draft that the core keeps, so that it also outlives a browser's tab and the core itself. */
export class KeptDraft<T extends object> {
  value: T;
  /** Until then, `value` is blank and must not be shown. */
  loaded = $state(false);
  error = $state.raw<BusError>();
  #blank: string;
  #kept: string;
  #wanted: string;
  #finished = false;

  constructor(
    private name: string,
    blank: T,
    private city?: CityId,
  ) {
    this.#blank = this.#kept = this.#wanted = JSON.stringify(blank);
    this.value = $state(JSON.parse(this.#blank));
    this.#inTurn(() => this.#load());
    $effect(() => {
      if (this.loaded && !this.#finished) this.#keep(JSON.stringify(this.value));
    });
  }

  get started(): boolean {
    return JSON.stringify(this.value) !== this.#blank;
  }

  /** Begins again, from the blank form and these answers. */
  restart(answers: Partial<T> = {}) {
    this.value = { ...JSON.parse(this.#blank), ...answers };
    // The form may be gone before its effect runs again.
    this.#keep(JSON.stringify(this.value));
  }

  /** Throws the draft away. The form looks the same until it closes. */
  finish() {
    this.#finished = true;
    this.#keep(this.#blank);
  }

  async #load() {
    try {
      Object.assign(this.value, await bus.call("drafts.get", { name: this.name }, this.city));
      this.#kept = JSON.stringify(this.value);
    } finally {
      this.loaded = true;
    }
  }

  #keep(typed: string) {
    this.#wanted = typed;
    this.#inTurn(async () => {
      const latest = this.#wanted;
      if (latest === this.#kept) return;
      const value = latest === this.#blank ? null : JSON.parse(latest);
      await bus.call("drafts.set", { name: this.name, value }, this.city);
      this.#kept = latest;
      this.error = undefined;
    });
  }

  #inTurn(work: () => Promise<void>) {
    turn = turn.then(work).catch((thrown) => void (this.error = asBusError(thrown)));
  }
}

/** Has the core keep a copy of a long text's draft: a browser's storage goes with the core's port. */
export function keepCopy<T extends object>(draft: Draft<T>, name: string, city: CityId) {
  const copy = new KeptDraft<{ typed?: T }>(name, {}, city);
  $effect(() => {
    if (!copy.loaded) return;
    untrack(() => {
      const { typed } = copy.value;
      draft.onkeep = (typed) => copy.restart({ typed });
      if (draft.started) draft.onkeep(draft.value);
      else if (typed) draft.value = typed;
    });
  });
}
