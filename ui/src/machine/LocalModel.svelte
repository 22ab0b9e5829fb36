<script lang="ts">
  import type { Provider, ProviderModel } from "../bus/protocol.generated";
  import Busy from "../kit/Busy.svelte";
  import Explained from "../kit/Explained.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "./machine.svelte";
  import { trialOf } from "./providers.svelte";

  type Props = { provider: Provider; model: ProviderModel; chosen: boolean; onchoose?: () => void };
  const { provider, model, chosen, onchoose }: Props = $props();
  const { id, local, trial } = $derived(model);
  const { providers } = getMachine();

  const key = $derived(trialOf(provider.id, id));
  const isTrying = $derived(providers.trying.has(key));
  const isFit = $derived(trial !== null && !trial.weakness);
  const chooses = $derived(isFit && onchoose && !chosen);
  const action = $derived(chooses ? "Use" : trial ? "Try again" : "Try");

  async function act() {
    if (chooses || (await providers.try(provider.id, id))) onchoose?.();
  }
</script>

<li class={["card stack tight", { chosen, elsewhere: !local }]} aria-label={id}>
  <div class="row">
    <p class="label grow name">{id}</p>
    <span role="status">
      {#if isTrying}
        <Busy text="Trying…" />
      {:else if !local}
        <Pill text="Not on this computer" tone="plain" />
      {:else if trial?.weakness}
        <Pill text="Too weak" tone="warn" />
      {:else if chosen}
        <Pill text="Chosen" tone="good" />
      {:else if isFit}
        <Pill text="Passed" tone="good" />
      {/if}
    </span>
    {#if local}
      <button type="button" class="button small" aria-label="{action} {id}" onclick={act}>
        {action}
      </button>
    {/if}
  </div>
  {#if isTrying}
    <p class="muted small">
      It is asked to use one tool. A large model takes a few minutes to load.
    </p>
  {:else if !local}
    <p class="muted small">{provider.name} passes what it is sent on to its cloud.</p>
  {:else if trial?.weakness}
    <div class="small"><Explained what={trial.weakness} /></div>
  {:else if trial}
    <p class="muted small">
      It used its tool{trial.context
        ? `, and keeps about ${Math.round(trial.context / 700)} pages in mind.`
        : `. ${provider.name} does not say how much it keeps in mind.`}
    </p>
  {/if}
  <Problem error={providers.failures.get(key)} />
</li>

<style>
  li {
    padding: 8px 12px;
    border-radius: 10px;
  }

  .chosen {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  .elsewhere {
    border-style: dashed;
    background: none;
  }

  .name {
    overflow-wrap: anywhere;
  }
</style>
