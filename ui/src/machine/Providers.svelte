<script lang="ts">
  import type { Provider } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Item from "../kit/Item.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import { counted } from "../kit/words";
  import AddProvider from "./AddProvider.svelte";
  import LocalModels from "./LocalModels.svelte";
  import { getMachine } from "./machine.svelte";

  const { providers } = getMachine();
  const removing = new Attempt();
  let looking = $state(false);

  function detail({ server, address, hasKey, models }: Provider) {
    const facts = [server ? "On this computer" : address, hasKey && "has a key"];
    return [...facts, counted(models.length, "model")].filter(Boolean).join(" · ");
  }
</script>

{#if providers.all.length > 0}
  <ul class="plain stack" aria-label="Providers">
    {#each providers.all as provider (provider.id)}
      <Item title={provider.name} detail={detail(provider)}>
        <button
          {@attach meant}
          class="button small"
          aria-label="Remove {provider.name}"
          onclick={() => removing.run(() => providers.remove(provider.id))}
        >
          Remove
        </button>
      </Item>
    {/each}
  </ul>
{/if}
<Problem error={removing.error ?? providers.listing.error} />
<div class="row wrap">
  <AddProvider label="Add a provider…" />
  <button class="button" onclick={() => (looking = true)}>Look on this computer…</button>
</div>

<Modal bind:open={looking} title="Models on this computer">
  <p>Try a model here. To use one that passes, choose it on an agent’s page.</p>
  <LocalModels />
</Modal>
