const REST_MS = 40;

/** Runs `work` now. However many calls come while it runs or rests, they cause one more run. */
export function coalesce(work: () => Promise<void> | void): () => void {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await work();
      await new Promise((rested) => setTimeout(rested, REST_MS));
    }
    running = false;
  };
}
