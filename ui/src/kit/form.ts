import type { Option } from "./words";

export type Values = Record<string, string | string[]>;

/** What was put into a form, by the names of its questions. */
export class Answers {
  constructor(private values: Values) {}

  text(name: string): string {
    const value = this.values[name];
    return typeof value === "string" ? value.trim() : "";
  }

  /** The boxes that were ticked, or the lines that were typed. */
  list(name: string): string[] {
    const value = this.values[name] ?? [];
    const items = typeof value === "string" ? value.split("\n") : value;
    return items.map((item) => item.trim()).filter((item) => item);
  }
}

export type Question = { name: string; label: string; hint?: string; optional?: boolean } & (
  | { kind: "line" | "text" | "day"; initial?: string }
  | { kind: "lines"; initial?: string; suggestions?: string[] }
  | { kind: "one" | "menu"; initial?: string; options: (answers: Answers) => Option[] }
  | { kind: "many"; initial?: string[]; options: (answers: Answers) => Option[] }
);

/** Something that the owner can do. With no questions, it is done at one press. */
export type Move = {
  /** Names its draft. */
  key: string;
  label: string;
  about?: string;
  tone?: "primary" | "danger";
  questions: Question[];
  /** It changes what is stored, so "Not now" goes back to that. */
  edits?: boolean;
  /** The first answers, if not only those of its questions. */
  blank?: Values;
  send: (answers: Answers) => Promise<unknown>;
};

export function blankValues(questions: Question[]): Values {
  return Object.fromEntries(
    questions.map(({ name, kind, initial }) => [name, initial ?? (kind === "many" ? [] : "")]),
  );
}
