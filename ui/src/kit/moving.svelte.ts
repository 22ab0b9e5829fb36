import { Attempt } from "./attempt.svelte";
import { Answers, type Move } from "./form";

/** The move that the owner chose: made at once, or open as a form if it has questions. */
export class Moving extends Attempt {
  /** It stays even if it stops being possible, so that nothing vanishes in mid-sentence. */
  form = $state.raw<Move>();

  choose(move: Move) {
    if (move.questions.length > 0) this.form = move;
    else void this.run(() => move.send(new Answers({})));
  }

  close = () => (this.form = undefined);
}
