// What the owner calls a cited place.

const UNITS: [RegExp, string][] = [
  [/^(?:pages?|pp?\.?)[ =]?(?=\d)/i, "page "],
  [/^(?:paragraphs?|para\.?|¶)[ =]?(?=\d)/i, "paragraph "],
];
const OWN_UNITS: [RegExp, string][] = [
  [/\.(?:pdf|jpe?g|png|tiff?|webp|heic)$/i, "page"],
  [/\.(?:do[ct][xm]?|odt|rtf)$/i, "paragraph"],
  [/\.(?:p(?:pt|ps|ot)[xm]?|odp)$/i, "slide"],
];

export const isLetter = (reference: string) => /^letter_[0-9a-f]{32}$/.test(reference);

/** "lease.pdf, page 2" for `papers/lease.pdf:page 2`, however that is spelt. */
export function labelOf(reference: string): string {
  if (isLetter(reference)) return "a letter";
  const parts = reference
    .replaceAll("`", "")
    .replace(/^[A-Za-z]:\\/, "")
    .replace(
      /(\.\w{2,4}),? \(?(?=(?:pages?|pp?\.?|para\S*|¶|slides?|lines?)[ =]?\d[\d–-]*$)/i,
      "$1:",
    )
    .replace(/(\d):(\$?[A-Z]{1,3}\$?\d+)$/, "$1–$2")
    .replace(/(:\d+):\d+$/, "$1")
    .split(/:|(?<=\.\w{2,4})#/);
  const named = parts.map((part, index) => {
    const place = UNITS.reduce((it, [unit, word]) => it.replace(unit, word), part.trim());
    if (index === 0 || !/^[\d–-]+$/.test(place)) {
      return place.replace(/^.*[/\\]/, "").replace(/^'?(.*?)'?!/, "$1 ");
    }
    const unit = OWN_UNITS.find(([ending]) => ending.test(parts[index - 1] ?? ""));
    return `${unit?.[1] ?? "line"} ${place}`;
  });
  return named.join(", ").replace(/(page|paragraph|slide|line) (\d+)[-–](\d+)$/, "$1s $2–$3");
}
