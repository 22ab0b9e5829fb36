import type { Question } from "../kit/form";
import type { Option } from "../kit/words";

const QUALITIES: Option[] = ["Poor", "Weak", "Adequate", "Good", "Excellent"].map(
  (word, index) => ({ value: String(index + 1), label: `${index + 1} · ${word}` }),
);

export const QUALITY: Question = {
  kind: "menu",
  name: "quality",
  label: "How good is the work?",
  options: () => QUALITIES,
};
