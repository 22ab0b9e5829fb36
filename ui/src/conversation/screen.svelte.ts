import { FitAddon } from "@xterm/addon-fit";
import type { BusError, BusEvent, Slug } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import type { OpenCity } from "../city/city";
import { coalesce } from "../live/coalesce";
import { bus } from "../live/core.svelte";
import { concerns } from "../live/topics";
import { draw, newTerminal } from "../terminal/draw";

type Output = Extract<BusEvent, { type: "terminal" }>;

/** A terminal agent's screen, kept in step with its program. */
export class LiveScreen {
  running = $state(false);
  error = $state.raw<BusError>();

  #terminal = newTerminal();
  #revision?: number;
  /** What arrives while the screen is being read. */
  #held?: Output[];
  #replaying = false;

  constructor(
    private city: OpenCity,
    private agent: Slug,
  ) {}

  /** Draws it in `element`, and returns the function that takes it away. */
  show(element: HTMLElement, onleave: () => void): () => void {
    const terminal = this.#terminal;
    const fit = new FitAddon();
    terminal.options.disableStdin = true;
    terminal.loadAddon(fit);
    draw(terminal, element, onleave);
    terminal.onData((keys) => this.#type(keys));
    terminal.onResize(() => this.#tellSize());
    fit.fit();

    const sizes = new ResizeObserver(() => fit.fit());
    sizes.observe(element);
    const unwatch = bus.watch({
      event: (city, event) => city === this.city.id && this.#hear(event),
      reconnected: () => this.#startOver(),
    });
    this.refresh();
    return () => {
      unwatch();
      sizes.disconnect();
      terminal.dispose();
    };
  }

  readonly refresh = coalesce(() => this.#read());

  #startOver() {
    this.#revision = undefined;
    this.refresh();
  }

  async #read() {
    const held: Output[] = (this.#held = []);
    try {
      const screen = await this.city.call("terminal.read", { agent: this.agent });
      // A program's last words stay on the screen after it has gone.
      if (!screen.running) this.#revision = undefined;
      else if (screen.revision !== this.#revision) this.#replay(screen.text, screen.revision);
      this.#held = undefined;
      held.filter(({ revision }) => revision > screen.revision).forEach((one) => this.#write(one));
      this.error = undefined;
      this.#setRunning(screen.running);
    } catch (thrown) {
      this.#held = undefined;
      this.error = asBusError(thrown);
      this.#replay("");
      this.#setRunning(false);
    }
  }

  #replay(text: string, revision?: number) {
    this.#revision = revision;
    // Old output may hold questions to the terminal, which must not be answered a second time.
    this.#replaying = true;
    this.#terminal.write(`\x1bc${text}`, () => (this.#replaying = false));
  }

  #hear(event: BusEvent) {
    if (concerns(event, "overview")) return this.refresh();
    if (event.type !== "terminal" || event.agent !== this.agent) return;
    if (this.#held) this.#held.push(event);
    else if (this.running) this.#write(event);
    else this.refresh();
  }

  #write({ revision, text }: Output) {
    if (revision - 1 !== this.#revision) return this.#startOver();
    this.#revision = revision;
    this.#terminal.write(text);
  }

  #setRunning(running: boolean) {
    const woke = running && !this.running;
    this.running = running;
    this.#terminal.options.disableStdin = !running;
    if (woke) this.#tellSize();
  }

  #type(keys: string) {
    if (!this.#replaying) this.#send(this.city.call("terminal.type", { agent: this.agent, keys }));
  }

  #tellSize() {
    if (!this.running) return;
    const { cols: columns, rows } = this.#terminal;
    this.#send(this.city.call("terminal.resize", { agent: this.agent, columns, rows }));
  }

  #send(request: Promise<unknown>) {
    request.catch((thrown) => (this.error = asBusError(thrown)));
  }
}
