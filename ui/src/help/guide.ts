// The pages of `docs/guide`, which are built into the app with their pictures.

import { Marked } from "marked";

const FOLDER = "../../../docs/guide/";
const TEXTS = import.meta.glob<string>("../../../docs/guide/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});
const PICTURES = import.meta.glob<string>("../../../docs/guide/pictures/*.png", {
  import: "default",
  eager: true,
});

export const CONTENTS = "README";

export const isPage = (name: string) => `${FOLDER}${name}.md` in TEXTS;

/** A page as HTML. The guide links only to whole pages of its own, whose addresses `hrefOf` gives. */
export function render(name: string, hrefOf: (page: string) => string): string {
  const marked = new Marked({
    walkTokens(token) {
      if (token.type === "link") token.href = hrefOf(token.href.replace(/\.md$/, ""));
      if (token.type === "image") token.href = PICTURES[FOLDER + token.href] ?? "";
    },
  });
  return marked.parse(TEXTS[`${FOLDER}${name}.md`] ?? "", { async: false });
}
