import { tick } from "svelte";
import type { BusError } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";

let latest: Event | undefined;
for (const type of ["click", "submit"]) addEventListener(type, (it) => (latest = it), true);

/** The button whose press is being handled just now. */
function pressed(): Element | null {
  if (!latest || latest.eventPhase === Event.NONE) return null;
  if (latest instanceof SubmitEvent) return latest.submitter;
  return latest.target instanceof Element ? latest.target.closest("button") : null;
}

/** A screen may disable its buttons while one of them works, and the focus is then nowhere. */
async function refocus(button: Element | null) {
  await tick();
  if (button instanceof HTMLElement && document.activeElement === document.body) {
    button.focus({ preventScroll: true });
  }
}

/** Something that the owner asked for: whether it is under way, and why it was refused. */
export class Attempt {
  busy = $state(false);
  error = $state.raw<BusError>();

  async run(work: () => Promise<unknown>) {
    if (this.busy) return;
    this.busy = true;
    this.error = undefined;
    // It is not disabled, which would take the keyboard's focus from it.
    const button = pressed()?.hasAttribute("aria-busy") ? null : pressed();
    button?.setAttribute("aria-busy", "true");
    const focused = document.activeElement;
    try {
      await work();
    } catch (thrown) {
      this.error = asBusError(thrown);
    } finally {
      this.busy = false;
      button?.removeAttribute("aria-busy");
      if (focused === button) void refocus(focused);
    }
  }
}
