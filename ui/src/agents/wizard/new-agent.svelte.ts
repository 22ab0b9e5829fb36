import { SvelteMap } from "svelte/reactivity";
import type { Kind, MountKind, Protection, Starter } from "../../bus/protocol.generated";
import { BLANK_ROLE, type OpenCity } from "../../city/city";
import { KeptDraft } from "../../kit/kept.svelte";
import type { Machine } from "../../machine/machine.svelte";
import { engineToOffer, type Engine } from "../../machine/engine";
import type { Granted } from "../folders";

export const STEPS = ["Name", "Kind of work", "Role", "Folders", "Runtime", "Skills"] as const;
export type Step = (typeof STEPS)[number];

const LABELS: Partial<Record<Step, string>> = { "Kind of work": "What it does", Runtime: "AI app" };
/** A draft holds a step by its own name, and the owner sees this. */
export const labelOf = (step: Step) => LABELS[step] ?? step;
export type NewFolder = Granted & { kind: MountKind };

const BLANK = {
  step: "Name" as Step,
  name: "",
  kind: "knowledge" as Kind,
  role: BLANK_ROLE as string,
  folders: [] as NewFolder[],
  typedPath: "",
  /** Empty until the owner has seen the choice. */
  runtime: "",
  provider: "",
  model: "",
  skills: [] as string[],
  typedSkill: "",
  /** Its slug, once it exists and only its skills remain to be given. */
  added: "",
};

/** The one agent that a city may have half made. */
export class NewAgent {
  readonly draft: KeptDraft<typeof BLANK>;
  /** How far changes could be undone, by folder. Null while that is not known. */
  #protections = new SvelteMap<string, Protection | null>();

  constructor(
    private city: OpenCity,
    private machine: Machine,
  ) {
    this.draft = new KeptDraft("new-agent", BLANK, city.id);
    $effect(() => {
      for (const { path, access } of this.answers.folders) {
        if (access === "write" && !this.#protections.has(path)) void this.#assess(path);
      }
    });
  }

  get answers() {
    return this.draft.value;
  }

  get name(): string {
    return this.answers.name.trim() || "Your agent";
  }

  get engine(): Engine {
    const { runtime, provider, model } = this.answers;
    if (runtime) return { runtime, provider, model };
    return engineToOffer(this.machine.runtimes, this.city.overview.seat);
  }

  get runtime(): string {
    return this.engine.runtime;
  }

  get takesSkills(): boolean {
    return this.machine.named(this.runtime) !== undefined;
  }

  /** The domain's starter team, each with the agent that already fills its place. */
  get team() {
    const { city, agents } = this.city.overview;
    const team = this.city.catalogue.domains.find(({ id }) => id === city.domain)?.team ?? [];
    return team.map((starter) => ({
      starter,
      agent: agents.find(({ name, role }) => role === starter.role || name === starter.name),
    }));
  }

  protectionOf({ path, access }: NewFolder): Protection | undefined {
    return (access === "write" && this.#protections.get(path)) || undefined;
  }

  /** A starter answers the first three steps. Back still leads to them. */
  follow({ name, kind, role }: Starter) {
    this.draft.restart({ ...this.answers, name, kind, role, step: "Folders" });
  }

  async addFolder(typed: string, instead?: NewFolder) {
    const { path, kind, whole, readOnly } = await this.city.call("folders.inspect", {
      path: typed,
      quick: true,
    });
    const { folders } = this.answers;
    const access = instead && !readOnly ? instead.access : "read";
    const isNew = folders.every((known) => known === instead || known.path !== path);
    const added: NewFolder[] = isNew ? [{ path, kind, whole, access }] : [];
    folders.splice(instead ? folders.indexOf(instead) : folders.length, instead ? 1 : 0, ...added);
  }

  async addSkill(path: string) {
    await this.city.call("skills.check", { src: path });
    if (!this.answers.skills.includes(path)) this.answers.skills.push(path);
  }

  /** Takes in what is still only typed, and refuses now what the last step would refuse. */
  async confirm(step: Step) {
    const { answers } = this;
    if (step === "Name") await this.city.call("agents.check", { name: this.name });
    if (step === "Runtime") Object.assign(answers, this.engine);
    if (step === "Folders" && answers.typedPath.trim()) {
      await this.addFolder(answers.typedPath.trim());
      answers.typedPath = "";
    }
    if (step === "Skills" && answers.typedSkill.trim()) {
      await this.addSkill(answers.typedSkill.trim());
      answers.typedSkill = "";
    }
  }

  /** Gives its slug. After a refusal it goes on from where it stopped. */
  async add(): Promise<string> {
    const { answers, engine } = this;
    const { name, kind, role, folders } = answers;
    const mounts = folders.map(({ path, access }) => ({ src: path, access }));
    const input = {
      name,
      kind,
      role,
      ...engine,
      model: engine.model.trim() || null,
      mounts,
      tags: {},
    };
    if (!answers.added) answers.added = (await this.city.call("agents.add", input)).slug;
    for (const src of this.takesSkills ? [...answers.skills] : []) {
      await this.city.call("skills.add", { agent: answers.added, src });
      answers.skills = answers.skills.filter((path) => path !== src);
    }
    this.draft.finish();
    return answers.added;
  }

  async #assess(path: string) {
    this.#protections.set(path, null);
    const asking = this.city.call("folders.inspect", { path, quick: true, access: "write" });
    // The folder's own row says what is wrong with it.
    this.#protections.set(path, (await asking.catch(() => null))?.protection ?? null);
  }
}
