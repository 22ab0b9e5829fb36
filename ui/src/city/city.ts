import { createContext } from "svelte";
import type { Command, Input, Reply } from "../bus/bus";
import type {
  Actor,
  AgentStatus,
  BusEvent,
  CageStatus,
  Catalogue,
  CityId,
  Overview,
  RemovedAgent,
  Runtime,
  Slug,
  UpdateAgent,
} from "../bus/protocol.generated";
import { setNames } from "../kit/names";
import { capitalised } from "../kit/words";
import { bus } from "../live/core.svelte";
import { Live, type Ask } from "../live/live.svelte";
import { Pages } from "../live/pages.svelte";
import { isHeld } from "../machine/engine";
import type { Machine } from "../machine/machine.svelte";
import { ACP, EXTERNAL, TERMINAL } from "../machine/words";
import { go, href, type View } from "../route";
import { namesIn } from "./paths";

export const SEAT = "seat";
export const OWNER = "owner";
export const BLANK_ROLE = "blank";

const AGENT_COLOURS = ["#3a6fd8", "#b8622c", "#b23f60", "#8655c4", "#5c8a2e", "#2589a8", "#9a7a14"];
export const NOBODY_COLOUR = "#77736a";

export type Known = {
  overview: Overview;
  catalogue: Catalogue;
  machine: Machine;
};

/** The city on the screen: what is known of it, and the way to command it. */
export class OpenCity {
  constructor(private known: Known) {}

  get overview(): Overview {
    return this.known.overview;
  }

  get id(): CityId {
    return this.overview.city.id;
  }

  get catalogue(): Catalogue {
    return this.known.catalogue;
  }

  /** Unknown until it has been tried. */
  get cage(): CageStatus | undefined {
    return this.overview.cage ?? this.known.machine.cage;
  }

  /** Where a set-up command or a guardrail runs, to follow "It runs". */
  get whereCommandsRun(): string {
    return this.cage?.kind === "none"
      ? "with all your power on this computer"
      : "in a cage that keeps it to the agent’s folders";
  }

  /** The missing cage, if this agent's work waits for the owner's word on it. */
  cageAwaitedBy({ presence }: AgentStatus): CageStatus | undefined {
    const isAsked = this.overview.pending.some(({ matter }) => matter.type === "cage");
    return isAsked && presence === "needs_you" ? this.cage : undefined;
  }

  /** Whether its runtime is known to be missing, too old or signed out. */
  cannotStart(agent: AgentStatus): boolean {
    const status = this.known.machine.named(agent.runtime);
    return status !== undefined && isHeld(status, agent);
  }

  /** The chair, then the other agents. */
  get everyone(): AgentStatus[] {
    return [this.overview.seat, ...this.overview.agents];
  }

  /** Everyone, but for a chair who is the owner. */
  get others(): AgentStatus[] {
    return this.ownerChairs ? this.overview.agents : this.everyone;
  }

  get ownerChairs(): boolean {
    return this.overview.seat.runtime === EXTERNAL;
  }

  /** With no runtime in the seat, its duties are the owner's. */
  fallsToOwner(actor: Actor): boolean {
    return actor === OWNER || (actor === SEAT && this.ownerChairs);
  }

  call<C extends Command>(command: C, input: Input<C>): Promise<Reply<C>> {
    return bus.call(command, input, this.id);
  }

  /** The chair keeps its name and kind. */
  change(agent: Slug, { name, kind, ...rest }: Omit<UpdateAgent, "agent">) {
    if (agent === SEAT) return this.call("seat.set", rest);
    return this.call("agents.update", { agent, name, kind, ...rest });
  }

  live<T>(read: (ask: Ask) => Promise<T>, staleAfter?: (event: BusEvent) => boolean): Live<T> {
    return new Live(
      (ask) => read(this.#here(ask)),
      (event, city) => city === this.id && Boolean(staleAfter?.(event)),
    );
  }

  pages<T>(read: (ask: Ask, limit: number) => Promise<T[]>, size?: number): Pages<T> {
    return new Pages((ask, limit) => read(this.#here(ask), limit), size);
  }

  #here(ask: Ask): Ask {
    return (command, input) => ask(command, input, this.id);
  }

  href(view: View, id?: string): string {
    return href({ city: this.id, view, id });
  }

  go(view: View, id?: string) {
    go({ city: this.id, view, id });
  }

  agent(slug: Slug): AgentStatus | undefined {
    return this.everyone.find((agent) => agent.slug === slug);
  }

  removed(slug: Slug): RemovedAgent | undefined {
    return this.overview.removed.find((agent) => agent.slug === slug);
  }

  /** `former` holds the names of agents that may since have been removed. */
  nameOf(actor: Actor, former: Record<Slug, string> = {}): string {
    if (actor === OWNER) return "You";
    if (actor === "core") return "City Hall";
    return (
      this.agent(actor)?.name ??
      this.removed(actor)?.name ??
      new Map(Object.entries(former)).get(actor) ??
      capitalised(actor.replaceAll("-", " "))
    );
  }

  colourOf(actor: Actor): string {
    if (actor === SEAT || actor === OWNER) return this.overview.city.colour;
    const index = this.overview.agents.findIndex((agent) => agent.slug === actor);
    return AGENT_COLOURS[index % AGENT_COLOURS.length] ?? NOBODY_COLOUR;
  }

  get nextColour(): string {
    return AGENT_COLOURS[this.overview.agents.length % AGENT_COLOURS.length] ?? NOBODY_COLOUR;
  }

  roleName(role: Slug): string {
    if (role === BLANK_ROLE) return "No set role";
    return this.catalogue.roles.find(({ id }) => id === role)?.name ?? role.replaceAll("-", " ");
  }

  runtimeName(runtime: Runtime): string {
    if (this.overview.city.demo) return "Scripted";
    if (runtime === EXTERNAL) return "Joins from outside";
    if (runtime.startsWith(TERMINAL)) return "A terminal program";
    if (runtime.startsWith(ACP)) return "Another AI app";
    return this.known.machine.named(runtime)?.name ?? "…";
  }
}

const [getCity, set] = createContext<OpenCity>();
export { getCity };

export function setCity(city: OpenCity): OpenCity {
  setNames(namesIn(city));
  return set(city);
}
