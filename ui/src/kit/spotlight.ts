import type { Attachment } from "svelte/attachments";

/** Marks the card that a link led to, and brings it into view. */
export function spotlight(sought: boolean): Attachment<HTMLElement> {
  return (card) => {
    card.style.boxShadow = sought ? "0 0 0 2px var(--accent)" : "";
    if (sought) card.scrollIntoView({ block: "nearest" });
  };
}
