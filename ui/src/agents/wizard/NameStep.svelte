<script lang="ts">
  import Field from "../../kit/Field.svelte";
  import type { NewAgent } from "./new-agent.svelte";
  import Starter from "./Starter.svelte";

  const { agent }: { agent: NewAgent } = $props();
  const { answers } = $derived(agent);
  const suggested = $derived(agent.team.filter((place) => !place.agent));
</script>

<Field name="name" label="Agent name">
  {#snippet children(control)}
    <input
      {...control}
      name="name"
      required
      pattern=".*\S.*"
      autocomplete="off"
      placeholder="Research, Contracts, Quality…"
      data-first
      bind:value={answers.name}
    />
  {/snippet}
</Field>

{#if suggested.length > 0}
  <section class="stack">
    <h2 class="eyebrow">Or begin with a suggestion</h2>
    <ul class="plain stack">
      {#each suggested as { starter } (starter.role)}
        <Starter {starter} onchoose={() => agent.follow(starter)} />
      {/each}
    </ul>
  </section>
{/if}
