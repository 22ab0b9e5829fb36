/** Makes its value at first use. An `Intl` object loads its locale's data, which slows the start. */
export function lazy<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}
