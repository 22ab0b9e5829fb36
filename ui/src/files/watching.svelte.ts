import { Live } from "../live/live.svelte";

/**
 * A reply about the disk, which is asked for again a while after each answer, as long as the window
 * can be seen. A network drive announces no change, so nothing less would keep it true.
 */
export function watching<T>(read: () => Promise<T>, restMs: number): Live<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isGone = false;
  const rest = () => {
    clearTimeout(timer);
    if (!isGone) timer = setTimeout(() => (document.hidden ? rest() : live.refresh()), restMs);
  };
  const live: Live<T> = new Live(() => read().finally(rest));
  $effect(() => () => {
    isGone = true;
    clearTimeout(timer);
  });
  return live;
}
