import { on } from "svelte/events";

const NEAR_END_PX = 60;

/** Keeps a scrolling box at its end while its content grows, until the reader scrolls back. */
export class Follower {
  #box?: HTMLElement;
  #following: boolean;
  #lastTop = 0;

  /** A box that begins at its start follows only once its end has been in view. */
  constructor(begin: "start" | "end") {
    this.#following = begin === "end";
  }

  /** An attachment, for a box whose one child holds the content. */
  readonly attach = (box: HTMLElement) => {
    this.#box = box;
    const observer = new ResizeObserver(() => (this.#following ? this.toEnd() : this.#note(box)));
    for (const element of [box, ...box.children]) observer.observe(element);
    const stopScrolls = on(box, "scroll", () => this.#note(box));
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
    this.#box?.scrollTo({ top: this.#box.scrollHeight });
  }

  toStart() {
    this.pause();
    this.#box?.scrollTo({ top: 0 });
  }

  pause() {
    this.#following = false;
  }

  /** Holds the reader's place while content is added above it. */
  async holding(addAbove: () => Promise<void>) {
    const box = this.#box;
    if (!box) return;
    this.pause();
    const fromEnd = box.scrollHeight - box.scrollTop;
    await addAbove();
    box.scrollTop = box.scrollHeight - fromEnd;
  }

  #note({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    const nearEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    this.#following = nearEnd || (this.#following && scrollTop >= this.#lastTop);
    this.#lastTop = scrollTop;
  }
}
