import { afterEach, expect, test, vi } from "vitest";
import { show } from "./show";

afterEach(() => vi.unstubAllGlobals());

test("a section stays in view while the page grows, until the owner scrolls", () => {
  const watching = new Set();
  vi.stubGlobal("ResizeObserver", function (hear) {
    return { observe: () => watching.add(hear), disconnect: () => watching.delete(hear) };
  });
  const grow = () => watching.forEach((hear) => hear());
  const [first, second] = [0, 1].map(() =>
    Object.assign(document.createElement("section"), { scrollIntoView: vi.fn() }),
  );

  show(first);
  show(second);
  grow();
  dispatchEvent(new Event("wheel"));
  grow();
  expect(first.scrollIntoView).not.toHaveBeenCalled();
  expect(second.scrollIntoView).toHaveBeenCalledOnce();
});
