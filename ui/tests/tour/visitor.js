// Uses the page through scripts alone, so that one walk serves both Chromium and the real window.

import { setTimeout as sleep } from "node:timers/promises";
import { PATIENCE_MS } from "../home.js";

/** Tries until it gives something true. */
export async function until(what, attempt) {
  let cause;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(60)) {
    const result = await attempt().catch((thrown) => void (cause = thrown));
    if (result) return result;
  }
  throw Error(`Gave up waiting to ${what}`, { cause });
}

/** Runs in the page, and says whether it could. An exact name wins over one that begins so. */
function act(verb, name, text) {
  const top = [...document.querySelectorAll("[role=dialog], [role=menu]")].at(-1) ?? document.body;
  const nameOf = (it) =>
    (it.ariaLabel ?? (it.labels?.[0] ?? it).textContent).replace(/\s+/g, " ").trim();
  function find(selector) {
    const all = [...top.querySelectorAll(selector)].filter(
      (it) => it.getClientRects().length > 0 && !it.matches(":disabled"),
    );
    return all.find((it) => nameOf(it) === name) ?? all.find((it) => nameOf(it).startsWith(name));
  }
  const key = (it, key) =>
    it.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  /** A button that has just appeared or moved does not hear it. */
  function click(it) {
    let heard = false;
    it.addEventListener("click", () => (heard = true), { once: true });
    it.click();
    return heard;
  }

  if (verb === "see") return top.textContent.replace(/\s+/g, " ").includes(name);
  if (verb === "close") {
    if (top !== document.body) key(top, "Escape");
    return top === document.body;
  }
  if (verb === "drop") {
    const { x, y } = top.querySelector(".zone").getBoundingClientRect();
    const detail = { at: { x: x + 9, y: y + 9 }, dropped: [name] };
    return window.dispatchEvent(new CustomEvent("hostdrag", { detail }));
  }
  const it = find(
    {
      press: "button, a, summary, [role=menuitem], [type=radio], [type=checkbox]",
      fill: "input, textarea, select",
      reach: "button, summary, h2, h3, h4, dt, .eyebrow, [aria-label]",
    }[verb],
  );
  if (!it) return false;
  it.scrollIntoView({ block: verb === "reach" ? "center" : "nearest" });
  if (verb === "fill") {
    it.value = text;
    for (const type of ["input", "change"]) it.dispatchEvent(new Event(type, { bubbles: true }));
  } else if (verb === "press") {
    if (it.ariaHasPopup === "menu") key(it, "Enter");
    else return click(it);
  }
  return true;
}

/** `evaluate` gives the value of an expression in the page. `look` is called with each scene's name. */
export function visitor(evaluate, look) {
  const run = (script, ...input) => evaluate(`(${script})(...${JSON.stringify(input)})`);
  const does =
    (verb) =>
    (...input) =>
      until(`${verb} ${input[0] ?? "the dialog"}`, () => run(act, verb, ...input));
  const [see, press, close] = [does("see"), does("press"), does("close")];

  /** A scene is ready when it shows these words. */
  async function scene(name, words) {
    await see(words);
    await look(name);
  }

  return {
    see,
    press,
    close,
    scene,
    fill: does("fill"),
    drop: does("drop"),
    inWindow: () => run(() => "isTauri" in window),
    reach: does("reach"),
    go: (place) => run((to) => (location.hash = to), String(new URLSearchParams(place))),
    async dialog(name, opener, words = "") {
      await press(opener);
      await until(`open ${name}`, () =>
        run(() => !!document.querySelector("[role=dialog], [role=menu]")),
      );
      await scene(name, words);
      await close();
    },
  };
}
