<script lang="ts">
  import { untrack } from "svelte";
  import Choices from "../kit/Choices.svelte";
  import Field from "../kit/Field.svelte";
  import Modal from "../kit/Modal.svelte";
  import { engineAt, engineOf, isFree, isHeld, termsOf, type Engine } from "../machine/engine";
  import GatewayOffer from "../machine/GatewayOffer.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import Runtimes from "../machine/Runtimes.svelte";
  import Terms from "../machine/Terms.svelte";
  import { EXTERNAL, TERMINAL } from "../machine/words";
  import ProviderFields from "./ProviderFields.svelte";
  import { byName, HAVES, LOCAL, outside, programOf, PROGRAMS, PROVIDER } from "./runtime-options";
  import RuntimeProblem from "./RuntimeProblem.svelte";
  import WhatYouHave, { type Have } from "./WhatYouHave.svelte";

  type Props = { hideLegend?: boolean; chair?: boolean; isPrivate?: boolean; engine: Engine };
  let { hideLegend, chair = false, isPrivate = false, engine = $bindable() }: Props = $props();

  const machine = getMachine();
  machine.checkWhileShown();

  // What it runs on now stays on offer, with its command, after another choice has been tried.
  const typed: Record<string, string> = { [programOf(engine.runtime) ?? ""]: engine.runtime };

  let advanced = $state(programOf(engine.runtime) !== undefined);
  let settingUp = $state(false);
  /** Whether it asks what the owner has, in place of naming runtimes. */
  let asking = $state<boolean>();
  /** An answer that the engine does not show by itself. */
  let answer = $state<Have>();

  // Settled once, so that an install does not swap the choices under the owner's hand.
  $effect.pre(() => {
    if (asking !== undefined || machine.runtimes.length === 0) return;
    const isPlain = untrack(() => ["claude", "codex", EXTERNAL].includes(engine.runtime));
    asking = isPlain && machine.runtimes.every(({ path }) => !path);
  });

  const program = $derived(programOf(engine.runtime));
  const status = $derived(machine.named(engine.runtime));
  const provider = $derived(machine.providers.named(engine.provider));
  const chosen = $derived.by(() => {
    if (answer) return answer;
    if (provider?.server || (isPrivate && status)) return "local";
    if (engine.provider) return asking ? "key" : PROVIDER + engine.provider;
    return asking && isFree(engine.model) ? "nothing" : (program ?? engine.runtime);
  });
  const have = $derived((["key", "local", "nothing"] as const).find((one) => one === chosen));
  /** What has yet to be chosen. Until then the form cannot be sent. */
  const lack = $derived.by(() => {
    if (have === "key" && (!provider || provider.server)) return "Enter the key first.";
    return have === "local" && !provider?.server ? "Try one of the models first." : "";
  });
  const options = $derived([
    ...(isPrivate ? [LOCAL] : asking ? HAVES : byName(machine)),
    ...(chair || !isPrivate ? [{ ...outside(chair), ...(asking && { hint: undefined }) }] : []),
    ...PROGRAMS.filter(({ value }) => advanced && !(chair && value === TERMINAL)),
  ]);

  function choose(value: string) {
    answer = (["key", "local", "nothing"] as const).find((one) => one === value);
    const added = machine.providers.all.find(({ id }) => PROVIDER + id === value);
    if (added) engine = engineAt(added, machine.runtimes);
    else if (answer === "nothing") engine = engineOf({ runtime: "claude" });
    else if (!answer) engine = engineOf({ runtime: typed[value] ?? value });
    else if (answer === "key" && provider?.server) engine = engineOf({ runtime: "claude" });
  }

  function switchQuestion() {
    asking = !asking;
    answer = undefined;
  }

  function holdForm(choices: HTMLElement) {
    for (const input of choices.querySelectorAll<HTMLInputElement>("input[type=radio]")) {
      input.setCustomValidity(input.value === chosen ? lack : "");
    }
  }
</script>

<div class={["runtimes stack", { asking, have }]} {@attach holdForm}>
  {#if asking !== undefined}
    <Choices
      legend={asking && !isPrivate ? "What do you have?" : "AI app"}
      hideLegend={hideLegend && !asking}
      {options}
      {chosen}
      onchoose={choose}
    />
  {/if}
  {#if isPrivate}
    <p class="muted small">
      This city is private, so its agents use only a model on this computer.
    </p>
  {/if}
  {#if have}<WhatYouHave {have} bind:engine />{/if}

  {#if program && !have}
    <Field
      name="runtime"
      label="Its command"
      hint={program === TERMINAL
        ? "City Hall cannot make it ask you first, or count what it uses."
        : "The line that starts it. It must speak the Agent Client Protocol (ACP)."}
    >
      {#snippet children(control)}
        <input
          {...control}
          required
          pattern=".*\S.*"
          spellcheck="false"
          bind:value={
            () => engine.runtime.slice(program.length),
            (command) => (engine = engineOf({ runtime: (typed[program] = program + command) }))
          }
        />
      {/snippet}
    </Field>
  {:else if status && !lack}
    {#if provider && !provider.server}<ProviderFields {provider} bind:engine />{/if}
    <RuntimeProblem {...engine} />
    <Terms {...termsOf(status, engine.model, provider)} />
    {#if !engine.provider && !isHeld(status, engine)}<GatewayOffer {status} />{/if}
  {/if}

  <div class="row wrap more">
    {#if !isPrivate}
      <button type="button" class="button small" onclick={switchQuestion}>
        {asking ? "Choose by name" : "Help me choose"}
      </button>
    {/if}
    <button type="button" class="button small quiet" onclick={() => (settingUp = true)}>
      Set up an AI app…
    </button>
    {#if !advanced}
      <button type="button" class="button small quiet" onclick={() => (advanced = true)}>
        Show advanced choices
      </button>
    {/if}
  </div>
</div>

<Modal bind:open={settingUp} title="Set up an AI app"><Runtimes /></Modal>

<style>
  .runtimes :global(fieldset .choices) {
    grid-template-columns: repeat(auto-fit, minmax(max(170px, 30%), 1fr));
  }

  /* Room for what each answer means. */
  .asking,
  .asking :global(fieldset .choices) {
    gap: 6px;
  }

  .asking :global(fieldset .choices label) {
    padding: 5px 10px;
  }

  @media (max-height: 700px) {
    .runtimes,
    .runtimes :global(fieldset .choices) {
      gap: 6px;
    }

    .runtimes :global(fieldset .choices label) {
      padding: 4px 10px;
    }

    /* A line for each leaves room below for the way to mend the chosen one. */
    .runtimes:not(.asking) :global(fieldset .choices) {
      grid-template-columns: 1fr;
      gap: 3px;
    }

    .runtimes:not(.asking) :global(fieldset .choices label) {
      padding-block: 2px;
    }

    .runtimes:not(.asking) :global(fieldset .choices .stack) {
      display: flex;
      flex: 1;
      flex-wrap: wrap;
      align-items: baseline;
      justify-content: space-between;
      column-gap: 8px;
    }
  }

  .more {
    gap: 4px;
  }
</style>
