<script lang="ts" module>
  export type Have = "claude" | "codex" | "key" | "local" | "nothing";
</script>

<script lang="ts">
  import type { Provider } from "../bus/protocol.generated";
  import AddProvider from "../machine/AddProvider.svelte";
  import { engineAt, type Engine } from "../machine/engine";
  import LocalModels from "../machine/LocalModels.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import NothingYet from "./NothingYet.svelte";

  /** What follows from an answer to "What do you have?" that does not name a runtime. */
  let { have, engine = $bindable() }: { have: Have; engine: Engine } = $props();
  const machine = getMachine();

  const others = $derived(
    machine.providers.all.filter(({ id, server }) => !server && id !== engine.provider),
  );
  const use = (provider: Provider) => (engine = engineAt(provider, machine.runtimes));
</script>

{#if have === "local"}
  <LocalModels {engine} onchoose={(chosen) => (engine = chosen)} />
{:else if have === "nothing"}
  <NothingYet bind:engine />
{:else if have === "key"}
  {#if !engine.provider}
    <p class="small">
      Whoever gave you the key bills you for each use, and gets what your agents read. For Gemini it
      must be a key from Google AI Studio: a personal Google account no longer works.
    </p>
  {/if}
  <div class="row wrap">
    {#each others as provider (provider.id)}
      <button type="button" class="button" onclick={() => use(provider)}>
        Use {provider.name}
      </button>
    {/each}
    <AddProvider
      label={engine.provider ? "Enter another key…" : "Enter the key…"}
      primary={!engine.provider}
      onadded={use}
    />
  </div>
{/if}
