import DOMPurify from "dompurify";
import { Marked } from "marked";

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

/**
 * Unsanitised HTML for each top-level block. While text streams in only the last block changes,
 * so the others are not sanitised or drawn again.
 */
export function blocks(text: string): string[] {
  return marked.lexer(text).map((token) => marked.parser([token]));
}

/** Leaves nothing that runs or loads, and only links to web addresses. */
export function sanitise(html: string): string {
  return DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS.split(" "),
    ALLOWED_ATTR: ["href", "start", "align"],
    ADD_URI_SAFE_ATTR: ["start", "align"],
    ALLOWED_URI_REGEXP: /^https?:\/\//i,
    ALLOW_DATA_ATTR: false,
  });
}
