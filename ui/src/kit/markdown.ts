import DOMPurify from "dompurify";
import { Marked } from "marked";
import type { Piece } from "./pieces";

// With no tokens for HTML, it is shown as the text that was written.
const marked = new Marked({
  breaks: true,
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image({ tokens }) {
      return this.parser.parseInline(tokens);
    },
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

const TAGS =
  "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul";

// A link's text can say anything, so its tooltip is where it really leads.
DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  const address = element.getAttribute("href");
  if (address) element.setAttribute("title", address);
});

/** Harmless HTML. Whatever matches `citation` becomes a button, which no text can make itself. */
export function render({ text, literal }: Piece, citation?: RegExp): string {
  const holder = document.createElement("div");
  const html = literal ? undefined : parse(text);
  if (html === undefined) {
    holder.append(
      Object.assign(document.createElement("p"), { className: "typed", textContent: text }),
    );
  } else {
    holder.append(sanitise(html) ?? "");
  }
  if (citation) markCitations(holder, citation);
  return holder.innerHTML;
}

/** Gives nothing for text that nests deeper than the parser's stack. */
function parse(text: string): string | undefined {
  try {
    return marked.parse(text, { async: false });
  } catch {
    return undefined;
  }
}

function markCitations(holder: Element, citation: RegExp) {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts) {
    const matches = [...text.data.matchAll(citation)];
    if (matches.length === 0 || text.parentElement?.closest("a, pre")) continue;
    for (const { 0: reference, index } of matches.reverse()) {
      const cited = text.splitText(index);
      cited.splitText(reference.length);
      const button = { type: "button", textContent: reference, title: "Show it in the file" };
      cited.replaceWith(Object.assign(document.createElement("button"), button));
    }
  }
}

/** Leaves nothing that runs or loads, and only links to web addresses. */
function sanitise(html: string): DocumentFragment | null {
  return DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS.split(" "),
    ALLOWED_ATTR: ["href", "start", "align"],
    ADD_URI_SAFE_ATTR: ["start", "align"],
    ALLOWED_URI_REGEXP: /^https?:\/\//i,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
}
