/** An attachment for news that may appear below the fold of a small window. */
export const reveal = (element: HTMLElement) => element.scrollIntoView({ block: "nearest" });
