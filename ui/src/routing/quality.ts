import type { Answers, Question } from "../kit/form";
import type { Option } from "../kit/words";

const QUALITIES: Option[] = ["Poor", "Weak", "Adequate", "Good", "Excellent"].map(
  (word, index) => ({ value: String(index + 1), label: `${index + 1} · ${word}` }),
);

const FAILING = QUALITIES.slice(0, 2);

/** `fails` says whether the other answers make it a failure, which scores 1 or 2. */
export const qualityOf = (fails: (answers: Answers) => boolean): Question => ({
  kind: "menu",
  name: "quality",
  label: "How good is the work?",
  options: (answers) => (fails(answers) ? FAILING : QUALITIES),
});
