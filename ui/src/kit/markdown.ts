import DOMPurify from "dompurify";
import { Marked } from "marked";
import { closingOf, openingOf } from "./brackets";
import type { Piece } from "./pieces";

/** A stretch of a text that is drawn as a button, which no text can make itself. */
export type Mark = {
  start: number;
  end: number;
  label: string;
  /** What is said of it, after the label. A tick needs no words. */
  verdict?: { text: string; tone: "good" | "bad" | "plain" };
  title: string;
  /** What is given back when it is pressed. */
  key: string;
};
export type Marker = (text: string) => Mark[];

/** A mark's number stands between these while its text is parsed, so Markdown cannot split it. */
const [OPEN, CLOSE] = ["\ue000", "\ue001"];
const STAND_IN = /\ue000(\d+)\ue001/g;

// With no tokens for HTML, it is shown as the text that was written.
const marked = new Marked({
  breaks: true,
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image({ tokens }) {
      return this.parser.parseInline(tokens);
    },
    // A link to a cited file leads nowhere, so the citation is shown after its words.
    link({ href, tokens }) {
      const cited = href.match(STAND_IN);
      return cited ? `${this.parser.parseInline(tokens)} ${cited.join(" ")}` : false;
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

/** Harmless HTML. */
export function render({ text: written, literal }: Piece, marker?: Marker): string {
  const source = written.replace(/[\ue000\ue001]/g, "\ufffd");
  const marks = marker?.(source) ?? [];
  const text = withStandIns(source, marks);
  const holder = document.createElement("div");
  const html = literal ? undefined : parse(text);
  if (html === undefined) {
    holder.append(
      Object.assign(document.createElement("p"), { className: "typed", textContent: text }),
    );
  } else {
    holder.append(sanitise(html) ?? "");
  }
  if (marks.length > 0) drawMarks(holder, source, marks);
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

function withStandIns(source: string, marks: Mark[]): string {
  let [text, from] = ["", 0];
  marks.forEach(({ start, end }, index) => {
    // A backtick within a citation closes the code that began before it.
    const ticks = source.slice(start, end).replace(/[^`]/g, "");
    text += `${source.slice(from, start)}${OPEN}${index}${CLOSE}${ticks.length % 2 ? "`" : ""}`;
    from = end;
  });
  return text + source.slice(from);
}

function drawMarks(holder: Element, source: string, marks: Mark[]) {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts) {
    const isInert = text.parentElement?.closest("a[href], pre");
    for (const { 0: standIn, 1: number, index } of [...text.data.matchAll(STAND_IN)].reverse()) {
      const [cited, mark] = [text.splitText(index), marks[Number(number)]];
      cited.splitText(standIn.length);
      if (mark) cited.replaceWith(isInert ? source.slice(mark.start, mark.end) : button(mark));
    }
  }
  holder.querySelectorAll("button").forEach(hug);
}

/** Keeps a mark on one line with the brackets and stops that touch it. */
function hug(mark: Element) {
  const code = mark.closest("code");
  const whole = code?.textContent === mark.textContent ? code : mark;
  const [before, after] = [whole.previousSibling, whole.nextSibling].map((it) =>
    it instanceof Text ? it : new Text(),
  ) as [Text, Text];
  const [opening, closing] = [openingOf(before.data), closingOf(after.data)];
  if (!opening && !closing) return;
  before.deleteData(before.length - opening.length, opening.length);
  after.deleteData(0, closing.length);
  const span = Object.assign(document.createElement("span"), { className: "hugged" });
  whole.replaceWith(span);
  span.append(opening, whole, closing);
}

function button({ label, verdict, title, key }: Mark): HTMLElement {
  const className = `citation ${verdict?.tone ?? ""}`;
  const made = Object.assign(document.createElement("button"), { className, title, value: key });
  made.type = "button";
  made.append(label);
  if (verdict?.text) {
    const said = Object.assign(document.createElement("b"), { textContent: verdict.text });
    made.append(label && " ", said);
  }
  return made;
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
