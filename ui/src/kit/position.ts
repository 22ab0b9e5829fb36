/** A shift that is too small to put one control where another was. */
const NUDGE_PX = 6;
/** A page that follows its own growth scrolls within this time of growing. */
const FOLLOWS_MS = 150;

/** Where an element is on the screen, and whether the page has put it somewhere else. */
export class Position {
  #last: Measure;
  #laidOutAt = -Infinity;

  constructor(private element: Element) {
    this.#last = measure(element);
  }

  /** Whether it has moved since it was last found to. Scrolling by the owner is no move. */
  moved(): boolean {
    const now = measure(this.element);
    const apart = (side: keyof Measure) => Math.abs(now[side] - this.#last[side]) > NUDGE_PX;
    const shifted = apart("left") || apart("top");
    const laidOut = apart("leftInPage") || apart("topInPage") || apart("room");
    if (laidOut) this.#laidOutAt = performance.now();
    if (shifted || laidOut) this.#last = now;
    return shifted && performance.now() - this.#laidOutAt < FOLLOWS_MS;
  }
}

type Measure = ReturnType<typeof measure>;

/** `room` is how far it can be scrolled: a page that shrinks slides what is left under the pointer. */
function measure(element: Element) {
  const { left, top } = element.getBoundingClientRect();
  const found = { left, top, leftInPage: left, topInPage: top, room: 0 };
  for (let around = element.parentElement; around; around = around.parentElement) {
    found.leftInPage += around.scrollLeft;
    found.topInPage += around.scrollTop;
    found.room += around.scrollHeight - around.clientHeight;
  }
  return found;
}
