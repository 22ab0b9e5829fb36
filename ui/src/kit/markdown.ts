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

const BLOCKS_IN_A_SECTION = 40;

/**
 * Unsanitised HTML, in sections of whole blocks. While text streams in only the last section
 * changes, so the others are not sanitised or drawn again.
 */
export function sections(text: string): string[] {
  const blocks = marked.lexer(text);
  return Array.from({ length: Math.ceil(blocks.length / BLOCKS_IN_A_SECTION) }, (_, n) =>
    marked.parser(blocks.slice(n * BLOCKS_IN_A_SECTION, (n + 1) * BLOCKS_IN_A_SECTION)),
  );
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
