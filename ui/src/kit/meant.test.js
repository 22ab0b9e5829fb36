import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { INSTANT_MS, meant } from "./meant";

let detachments;
beforeEach(() => {
  vi.useFakeTimers();
  detachments = [];
});
afterEach(() => {
  detachments.forEach((detach) => detach());
  document.body.replaceChildren();
  vi.useRealTimers();
});

const wait = () => vi.advanceTimersByTimeAsync(INSTANT_MS + 50);

/** A button in a list that can be scrolled. `press` says whether the press was heard. */
function show() {
  const list = document.body.appendChild(document.createElement("div"));
  const button = list.appendChild(document.createElement("button"));
  const layout = { top: 400, height: 900 };
  button.getBoundingClientRect = () => ({ left: 0, top: layout.top - list.scrollTop });
  Object.defineProperty(list, "scrollHeight", { get: () => layout.height });
  detachments.push(meant(button));
  const heard = vi.fn();
  button.addEventListener("click", heard);
  function press(detail = 1) {
    heard.mockClear();
    button.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail }));
    return heard.mock.calls.length > 0;
  }
  return { list, button, layout, press };
}

test("a button is held for an instant after it appears", async () => {
  const { button, press } = show();
  expect([button.getAttribute("aria-disabled"), press()]).toEqual(["true", false]);
  await wait();
  expect([button.getAttribute("aria-disabled"), press()]).toEqual([null, true]);
});

test("one answer holds every other button, and a double click's second half is never heard", async () => {
  const [first, second] = [show(), show()];
  await wait();
  expect([first.press(), second.press()]).toEqual([true, false]);
  await wait();
  expect([second.press(2), second.press(1)]).toEqual([false, true]);
});

test.each(["Enter", " "])("holding down “%s” presses nothing, however long", async (key) => {
  const { button, press } = show();
  for (let held = 0; held < 4 * INSTANT_MS; held += 30) {
    button.dispatchEvent(new KeyboardEvent("keydown", { key, repeat: true, bubbles: true }));
    expect(press(0)).toBe(false);
    await vi.advanceTimersByTimeAsync(30);
  }
  await wait();
  expect(press(0)).toBe(true);
});

test("a button is held again when the page moves it, even if nothing announced that", async () => {
  const { layout, press } = show();
  await wait();
  layout.top -= 120;
  expect(press()).toBe(false);
  await wait();
  expect(press()).toBe(true);
});

test("the owner's scrolling is no move, but that of a page that shrinks or grows is", async () => {
  const { list, layout, press } = show();
  await wait();
  list.scrollTop = 300;
  expect(press()).toBe(true);

  await wait();
  layout.height -= 120;
  list.scrollTop -= 120;
  expect(press()).toBe(false);

  await wait();
  layout.height += 120;
  list.append("More");
  await vi.advanceTimersByTimeAsync(20);
  list.scrollTop += 120;
  expect(press()).toBe(false);
});
