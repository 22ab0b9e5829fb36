const BEING_COMPOSED = 229;
const JUST_AFTER_MS = 100;

/**
 * Tells the Enter that sends from the Enter that confirms a word in an input method.
 *
 * WebKit ends the composition first, and then reports its Enter with `isComposing` false. Only
 * the key code gives it away, and some input methods put that code on real Enters too.
 */
export class EnterKey {
  #composedAt = -Infinity;

  compositionEnded(event: Event) {
    this.#composedAt = event.timeStamp;
  }

  sends(event: KeyboardEvent): boolean {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return false;
    const confirms =
      event.keyCode === BEING_COMPOSED && event.timeStamp - this.#composedAt < JUST_AFTER_MS;
    this.#composedAt = -Infinity;
    return !confirms;
  }
}
