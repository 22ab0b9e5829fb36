import { onMount } from "svelte";
import type { BusError, BusEvent, ConversationId, Entry, Slug } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import type { OpenCity } from "../city/city";
import type { Follower } from "../kit/follower";
import { coalesce } from "../live/coalesce";
import { bus } from "../live/core.svelte";
import { grow, merge } from "./entries";

const PAGE = 60;
/** The most entries that are held, and so drawn, however long the conversation is. */
const WINDOW = 3 * PAGE;

type News = Extract<BusEvent, { type: "entry" | "entryGrew" }>;

/** A run of a conversation's entries, kept true for as long as the component that made it lives. */
export class LiveTranscript {
  entries = $state.raw<Entry[]>();
  hasEarlier = $state(false);
  hasLater = $state(false);
  error = $state.raw<BusError>();

  #known: Entry[] = [];
  /** The id of the conversation's last entry. Ids have no gaps. */
  #last = 0;
  /** What has happened since the read in hand was asked for, which its reply may not show. */
  #missed?: News[];

  constructor(
    private city: OpenCity,
    private agent: Slug,
    private conversation: ConversationId,
    private follower: Follower,
  ) {
    onMount(() =>
      bus.watch({
        event: (id, event) => id === city.id && this.#hear(event),
        reconnected: this.refresh,
      }),
    );
  }

  /** It replaces what is held, since a core that was killed may have gone back a revision. */
  readonly refresh = coalesce(() => {
    const before = this.#end < this.#last ? this.#end + 1 : undefined;
    return this.#read(before, Math.max(PAGE, this.#known.length), (page) => page);
  });

  readEnd() {
    return this.#read(undefined, PAGE, (page) => page);
  }

  readAround(id: number) {
    return this.#read(id + PAGE / 2, PAGE, (page) => page);
  }

  async readEarlier() {
    if (this.#missed || !this.hasEarlier) return;
    this.follower.pause();
    await this.#read(this.#known[0]?.id, PAGE, (page) => merge(this.#known, page).slice(0, WINDOW));
  }

  async readLater() {
    if (this.#missed || !this.hasLater) return;
    await this.#read(this.#end + 1 + PAGE, PAGE, (page) => merge(this.#known, page).slice(-WINDOW));
  }

  get #end(): number {
    return this.#known.at(-1)?.id ?? 0;
  }

  async #read(before: number | undefined, limit: number, keep: (page: Entry[]) => Entry[]) {
    const { agent, conversation } = this;
    // A later read takes over from this one, with what it has missed so far.
    const ours = (this.#missed = [...(this.#missed ?? [])]);
    try {
      const page = await this.city.call("conversation.read", {
        agent,
        conversation,
        before,
        limit,
      });
      if (this.#missed !== ours) return;
      [this.#known, this.#last, this.error] = [keep(page.entries), page.last, undefined];
    } catch (thrown) {
      if (this.#missed !== ours) return;
      this.error = asBusError(thrown);
    }
    this.#missed = undefined;
    if (this.error && !this.entries) return;
    ours.forEach((news) => this.#apply(news));
    this.follower.holding(() => this.#draw());
  }

  #draw() {
    this.entries = this.#known;
    this.hasEarlier = (this.#known[0]?.id ?? 1) > 1;
    this.hasLater = this.#end < this.#last;
  }

  // However fast text streams in, it is drawn at a pace that leaves the window responsive.
  #drawSoon = coalesce(() => this.#draw());

  #hear(event: BusEvent) {
    if (event.type !== "entry" && event.type !== "entryGrew") return;
    if (event.agent !== this.agent || event.conversation !== this.conversation) return;
    if (this.#missed) return void this.#missed.push(event);
    if (!this.entries) return this.refresh();
    this.#apply(event);
    this.#drawSoon();
  }

  #apply(news: News) {
    const id = news.type === "entry" ? news.entry.id : news.id;
    const isHeld = id >= (this.#known[0]?.id ?? 1) && id <= this.#end;
    // Room is made by dropping the oldest, unless the reader has gone back to them.
    const hasRoom = this.#known.length < WINDOW || this.follower.following;
    const isNext = this.#end === this.#last && id === this.#end + 1 && hasRoom;
    this.#last = Math.max(this.#last, id);
    if (!isHeld && !isNext) return;
    const next = news.type === "entry" ? merge(this.#known, [news.entry]) : grow(this.#known, news);
    if (next) this.#known = next.slice(-WINDOW);
    else this.refresh();
  }
}
