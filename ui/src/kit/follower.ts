import { flushSync } from "svelte";
import { on } from "svelte/events";

const NEAR_END_PX = 60;

/** Content that the box holds only part of. */
type Paged = { hasLater: () => boolean; nearStart: () => void; nearEnd: () => void };

/** Keeps a scrolling box at its end while its content grows, until the reader scrolls back. */
export class Follower {
  #box?: HTMLElement;
  #following: boolean;
  #lastTop = 0;

  /** A box that begins at its start follows only once its end has been in view. */
  constructor(
    begin: "start" | "end",
    private paged?: Paged,
  ) {
    this.#following = begin === "end";
  }

  get following(): boolean {
    return this.#following;
  }

  /** An attachment, for a box whose one child holds the content. */
  readonly attach = (box: HTMLElement) => {
    this.#box = box;
    const observer = new ResizeObserver(() => (this.#following ? this.toEnd() : this.#note(box)));
    for (const element of [box, ...box.children]) observer.observe(element);
    const stopScrolls = on(box, "scroll", () => this.#scrolled(box));
    // What the reader unfolds must stay in view.
    const stopClicks = on(box, "click", ({ target }) => {
      if (target instanceof Element && target.closest("summary, [aria-expanded]")) this.pause();
    });
    return () => {
      observer.disconnect();
      stopScrolls();
      stopClicks();
    };
  };

  toEnd() {
    this.#following = true;
    // What stands in for the content is read from its top.
    const isBlank = this.#box?.querySelector("[data-placeholder]:only-child");
    this.#box?.scrollTo({ top: isBlank ? 0 : this.#box.scrollHeight });
  }

  toStart() {
    this.pause();
    this.#box?.scrollTo({ top: 0 });
  }

  pause() {
    this.#following = false;
  }

  /** Holds the reader's place while the elements marked `data-entry` come and go. */
  holding(change: () => void) {
    const box = this.#box;
    if (!box || this.#following) return change();
    const { top } = box.getBoundingClientRect();
    const places = [...box.querySelectorAll("[data-entry]")]
      .map((element) => ({ element, was: element.getBoundingClientRect() }))
      .filter(({ was }) => was.bottom > top);
    flushSync(change);
    const kept = places.find(({ element }) => element.isConnected);
    if (kept) box.scrollTop += kept.element.getBoundingClientRect().top - kept.was.top;
    this.#lastTop = box.scrollTop;
  }

  #scrolled(box: HTMLElement) {
    const { scrollTop, scrollHeight, clientHeight } = box;
    const moved = scrollTop - this.#lastTop;
    this.#note(box);
    if (moved < 0 && scrollTop < clientHeight && !this.#following) this.paged?.nearStart();
    if (moved > 0 && scrollHeight - scrollTop < 2 * clientHeight) this.paged?.nearEnd();
  }

  #note({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    const nearEnd =
      scrollHeight - scrollTop - clientHeight < NEAR_END_PX && !this.paged?.hasLater();
    this.#following = nearEnd || (this.#following && scrollTop >= this.#lastTop);
    this.#lastTop = scrollTop;
  }
}
