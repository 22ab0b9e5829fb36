import Bell from "@lucide/svelte/icons/bell";
import { flushSync, mount } from "svelte";
import { expect, test } from "vitest";

function drawn(props) {
  const target = document.createElement("div");
  mount(Bell, { target, props });
  flushSync();
  return target.querySelector("svg");
}

test("a Lucide icon is drawn by our component, and is silent unless it has a label", () => {
  const plain = drawn({ size: 16, color: "red" });
  expect(plain.classList.contains("lucide")).toBe(false);
  expect(plain.querySelectorAll("path[d]")).not.toHaveLength(0);
  const attributes = ["width", "stroke", "aria-hidden"].map((name) => plain.getAttribute(name));
  expect(attributes).toEqual(["16", "red", "true"]);

  const labelled = drawn({ "aria-label": "Due" });
  expect(labelled.matches('[role="img"][aria-label="Due"]:not([aria-hidden])')).toBe(true);
});
