import type { Attachment } from "svelte/attachments";

const SVG = "http://www.w3.org/2000/svg";

export type Shape = readonly [tag: string, attributes: Record<string, string | number>];

function made([tag, attributes]: Shape): Element {
  const element = document.createElementNS(SVG, tag);
  for (const name in attributes) element.setAttribute(name, String(attributes[name]));
  return element;
}

/**
 * Fills an SVG element with still shapes, which an `{#each}` would give an effect apiece.
 * One that is the same as before stays, so that a click on it is not lost.
 */
export function shapes(all: readonly Shape[]): Attachment<SVGElement> {
  return (parent) => {
    let old = parent.firstElementChild;
    for (const shape of all) {
      const [fresh, next] = [made(shape), old?.nextElementSibling ?? null];
      if (!old) parent.append(fresh);
      else if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
      old = next;
    }
    while (parent.childElementCount > all.length) parent.lastElementChild?.remove();
  };
}
