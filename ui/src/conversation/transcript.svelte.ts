import { onMount } from "svelte";
import { coalesce } from "../bus/coalesce";
import { bus } from "../bus/core.svelte";
import type { BusError, BusEvent, ConversationId, Entry, Slug } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import type { OpenCity } from "../city/city";
import { grow, merge } from "./entries";

const PAGE = 80;

/** The end of a conversation, kept true for as long as the component that made it lives. */
export class LiveTranscript {
  entries = $state.raw<Entry[]>();
  hasEarlier = $state(false);
  error = $state.raw<BusError>();

  #known: Entry[] = [];
  #fresh = true;

  constructor(
    private city: OpenCity,
    private agent: Slug,
    private conversation: ConversationId,
  ) {
    onMount(() => {
      this.refresh();
      return bus.watch({
        event: (id, event) => id === city.id && this.#apply(event),
        reconnected: () => {
          // A core that was killed may have lost streamed text, and gone back a revision.
          this.#known = [];
          this.#fresh = true;
          this.refresh();
        },
      });
    });
  }

  readonly refresh = coalesce(() => this.#read());

  readEarlier() {
    return this.#read(this.#known[0]?.id);
  }

  // However fast text streams in, it is drawn at a pace that leaves the window responsive.
  #show = coalesce(() => {
    if (!this.#fresh) this.entries = this.#known;
  });

  async #read(before?: number) {
    const { agent, conversation } = this;
    try {
      const input = { agent, conversation, before, limit: PAGE };
      const { entries, earlier } = await this.city.call("conversation.read", input);
      if (this.#fresh || before !== undefined) this.hasEarlier = earlier;
      this.#known = merge(this.#known, entries);
      this.entries = this.#known;
      this.#fresh = false;
      this.error = undefined;
    } catch (thrown) {
      this.error = asBusError(thrown);
    }
  }

  #apply(event: BusEvent) {
    if (event.type !== "entry" && event.type !== "entryGrew") return;
    if (event.agent !== this.agent || event.conversation !== this.conversation) return;
    const next =
      event.type === "entry" ? merge(this.#known, [event.entry]) : grow(this.#known, event);
    if (!next) return this.refresh();
    this.#known = next;
    this.#show();
  }
}
