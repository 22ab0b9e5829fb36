// Consent is meant: what grants or destroys cannot be pressed in the instant after it appears or
// moves, nor by the second half of a double click, nor by a key that is held down.

import { on } from "svelte/events";
import { Position } from "./position";

/** As long as the systems wait for the second click of a double click. */
export const INSTANT_MS = 500;

/** A control that can be held. It keeps its looks and its focus meanwhile, so nothing flickers. */
class Guard {
  #position: Position;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private control: HTMLElement) {
    this.#position = new Position(control);
  }

  get held() {
    return this.#timer !== undefined;
  }

  hold() {
    if (!this.held) this.#mark(true);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.release(), INSTANT_MS);
  }

  release() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#mark(false);
  }

  holdIfMoved() {
    if (this.#position.moved()) this.hold();
  }

  #mark(held: boolean) {
    this.control.toggleAttribute("data-held", held);
    if (held) this.control.setAttribute("aria-disabled", "true");
    else this.control.removeAttribute("aria-disabled");
  }
}

const guards = new Map<EventTarget, Guard>();
let stopWatching: (() => void) | undefined;

/**
 * `{@attach meant}` goes on every button that grants, refuses or destroys something, or on the
 * `fieldset` around several. A card that can come to ask something else needs `{#key}` too.
 */
export function meant(control: HTMLElement) {
  const guard = new Guard(control);
  guards.set(control, guard);
  guard.hold();
  stopWatching ??= watch();

  return () => {
    guard.release();
    guards.delete(control);
    if (guards.size > 0) return;
    stopWatching?.();
    stopWatching = undefined;
  };
}

const holdAll = () => guards.forEach((guard) => guard.hold());

function judge(click: MouseEvent) {
  const guard = click
    .composedPath()
    .map((target) => guards.get(target))
    .find(Boolean);
  if (!guard) return;
  guard.holdIfMoved();
  if (guard.held || click.detail > 1) {
    click.preventDefault();
    click.stopPropagation();
  } else {
    // The next request may take this one's place, or its focus.
    holdAll();
  }
}

/** Positions are looked at only when something may have changed them, so an idle page is still. */
function watch() {
  let frame: number | undefined;
  function look() {
    frame ??= requestAnimationFrame(() => {
      frame = undefined;
      guards.forEach((guard) => guard.holdIfMoved());
    });
  }
  const changes = new MutationObserver(look);
  changes.observe(document.body, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });

  const first = { capture: true };
  const stops = [
    on(window, "click", judge, first),
    on(window, "keydown", (key) => key.repeat && isPress(key) && holdAll(), first),
    on(window, "resize", look),
    on(document, "visibilitychange", holdAll),
    ...["scroll", "load", "transitionend"].map((type) => on(document, type, look, first)),
  ];
  return () => {
    changes.disconnect();
    stops.forEach((stop) => stop());
  };
}

const isPress = ({ key }: KeyboardEvent) => key === "Enter" || key === " ";
