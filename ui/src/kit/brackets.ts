// The punctuation that must stay on the line of what it touches.

export const openingOf = (before: string) => /[([{“‘«（]*$/.exec(before.slice(-2))?.[0] ?? "";

export const closingOf = (after: string) => /^[)\]}”’»）.,;:!?]{0,3}/.exec(after)?.[0] ?? "";
