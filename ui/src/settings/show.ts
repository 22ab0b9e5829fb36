let showing: AbortController | undefined;

/** What is above a section grows as it is read, so it is kept in view until the owner takes over. */
export function show(section: HTMLElement | null) {
  if (!section) return;
  showing?.abort();
  const leaving = (showing = new AbortController());
  const growing = new ResizeObserver(() => section.scrollIntoView({ block: "start" }));
  leaving.signal.onabort = () => growing.disconnect();
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    const options = { signal: leaving.signal, capture: true, passive: true };
    addEventListener(type, () => leaving.abort(), options);
  }
  growing.observe(section.parentElement ?? section);
  section.focus({ preventScroll: true });
  return () => leaving.abort();
}
