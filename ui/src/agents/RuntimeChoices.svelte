<script lang="ts">
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import Choices from "../kit/Choices.svelte";
  import Field from "../kit/Field.svelte";
  import Modal from "../kit/Modal.svelte";
  import type { Option } from "../kit/words";
  import { getMachine } from "../machine/machine.svelte";
  import Runtimes from "../machine/Runtimes.svelte";
  import { ACP, EXTERNAL, READINESS, TERMINAL, whoPays } from "../machine/words";
  import RuntimeProblem from "./RuntimeProblem.svelte";

  type Props = { legend: string; hideLegend?: boolean; chair?: boolean; runtime: string };
  let { legend, hideLegend, chair = false, runtime = $bindable() }: Props = $props();

  const machine = getMachine();
  machine.checkWhileShown();

  const PROGRAMS: Option[] = [
    { value: ACP, label: "An ACP program", hint: "One that speaks the Agent Client Protocol." },
    { value: TERMINAL, label: "A terminal program", hint: "You watch it, and can type into it." },
  ];
  const programOf = (runtime: string) =>
    PROGRAMS.find(({ value }) => runtime.startsWith(value))?.value;

  // What it runs on now stays on offer, with its command, after another choice has been tried.
  const typed: Record<string, string> = { [programOf(runtime) ?? ""]: runtime };

  let advanced = $state(programOf(runtime) !== undefined);
  let settingUp = $state(false);

  const program = $derived(programOf(runtime));
  const options = $derived([
    ...machine.runtimes.map((status) => ({
      value: status.runtime,
      label: status.name,
      hint: facts(status),
    })),
    {
      value: EXTERNAL,
      label: chair ? "I will chair it myself" : "I will connect it myself",
      hint: chair ? "You open committees and decide." : "It joins from another program.",
    },
    ...PROGRAMS.filter(({ value }) => advanced && !(chair && value === TERMINAL)),
  ]);

  function facts(status: RuntimeStatus) {
    if (machine.checking.has(status.runtime)) return "Checking…";
    const { text } = READINESS[status.readiness];
    return status.readiness === "ready" ? `${text}. ${whoPays(status)}` : text;
  }
</script>

<div class="runtimes stack">
  <Choices
    {legend}
    {hideLegend}
    {options}
    chosen={program ?? runtime}
    onchoose={(one) => (runtime = typed[one] ?? one)}
  />

  {#if program}
    <Field
      label="Its command"
      hint={program === TERMINAL
        ? "City Hall cannot make it ask you first, or count its tokens."
        : "The line that starts it, with its arguments."}
    >
      {#snippet children(control)}
        <input
          {...control}
          required
          pattern=".*\S.*"
          spellcheck="false"
          bind:value={
            () => runtime.slice(program.length),
            (command) => (runtime = typed[program] = program + command)
          }
        />
      {/snippet}
    </Field>
  {:else}
    <RuntimeProblem {runtime} />
  {/if}

  <div class="row wrap">
    <button type="button" class="button small" onclick={() => (settingUp = true)}>
      Set up a runtime…
    </button>
    {#if !advanced}
      <button type="button" class="button small quiet" onclick={() => (advanced = true)}>
        Show advanced choices
      </button>
    {/if}
  </div>
</div>

<Modal bind:open={settingUp} title="Set up a runtime"><Runtimes /></Modal>

<style>
  .runtimes :global(fieldset .choices) {
    grid-template-columns: repeat(auto-fit, minmax(max(170px, 30%), 1fr));
  }

  /* In a small window, the way to mend a runtime stays in view. */
  .runtimes > :global(.card) {
    position: sticky;
    bottom: 0;
  }
</style>
