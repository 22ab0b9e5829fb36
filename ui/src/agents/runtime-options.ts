import type { Option } from "../kit/words";
import { MAKERS } from "../machine/engine";
import type { Machine } from "../machine/machine.svelte";
import { ACP, badgeOf, EXTERNAL, hostOf, TERMINAL } from "../machine/words";

export const PROVIDER = "provider:";

export const LOCAL: Option = {
  value: "local",
  label: "A model on this computer",
  hint: "Free and private.",
};

/** The answers to "What do you have?". */
export const HAVES: Option[] = [
  { value: "claude", label: "A Claude plan", hint: "We recommend it." },
  { value: "codex", label: "A ChatGPT plan" },
  { value: "key", label: "A key", hint: "From work, or bought." },
  { ...LOCAL, hint: undefined },
  { value: "nothing", label: "Nothing yet" },
];

export const PROGRAMS: Option[] = [
  { value: ACP, label: "Another AI app", hint: "You give the command that starts it." },
  { value: TERMINAL, label: "A terminal program", hint: "You watch it, and can type into it." },
];

export const programOf = (runtime: string) =>
  PROGRAMS.find(({ value }) => runtime.startsWith(value))?.value;

export const outside = (chair: boolean): Option => ({
  value: EXTERNAL,
  label: chair ? "I will chair it myself" : "I will connect it myself",
  hint: chair ? "You decide." : "It joins from outside.",
});

export function byName(machine: Machine): Option[] {
  const runtimes = machine.runtimes.map((status) => {
    const state = machine.checking.has(status.runtime) ? "Checking…" : badgeOf(status).text;
    const hint = `${MAKERS[status.runtime]?.maker} · ${state}`;
    return { value: status.runtime, label: status.name, hint };
  });
  const providers = machine.providers.all
    .filter(({ server }) => !server)
    .map(({ id, name, address }) => ({ value: PROVIDER + id, label: name, hint: hostOf(address) }));
  return [...runtimes, ...providers, LOCAL];
}
