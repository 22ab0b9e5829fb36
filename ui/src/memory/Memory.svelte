<script lang="ts">
  import Brain from "@lucide/svelte/icons/brain";
  import { getCity } from "../city/city";
  import WaitingMemory from "../conversation/WaitingMemory.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import MemoryCard from "./MemoryCard.svelte";
  import MemoryForm from "./MemoryForm.svelte";
  import Origin from "./Origin.svelte";

  const PAGE = 50;
  const FEW = 8;

  const city = getCity();
  const all = city.live((ask) => ask("memory.list", {}));
  let adding = $state(false);
  let sought = $state("");
  let most = $state(PAGE);

  const kept = $derived(all.value?.filter(({ waiting }) => !waiting) ?? []);
  const found = $derived.by(() => {
    const words = sought.toLowerCase().split(/\s+/);
    return kept.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
  });
</script>

{#snippet add()}
  {#if city.overview.city.writable}
    <button class="button primary" onclick={() => (adding = true)}>Add a memory</button>
  {/if}
{/snippet}

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="row">
      <div class="stack tight grow">
        <h1>Memory</h1>
        <p class="muted">What your agents carry from one conversation to the next.</p>
      </div>
      {#if all.value?.length}{@render add()}{/if}
    </header>
    <Problem error={all.error} retry={all.refresh} />
    {#if all.value?.length === 0}
      <Empty
        icon={Brain}
        title="Nothing is remembered yet"
        text="Tell an agent something that should last, such as “Remember that our year ends in March”, and it is kept here."
        children={add}
      />
    {/if}
    {#each all.value?.filter(({ waiting }) => waiting) ?? [] as memory (memory.id)}
      <WaitingMemory {memory}><Origin {memory} /></WaitingMemory>
    {/each}
    {#if kept.length > FEW || sought}
      <input
        class="input"
        type="search"
        aria-label="Find a memory"
        placeholder="Find a memory"
        bind:value={sought}
      />
    {/if}
    <div class="stack">
      {#each found.slice(0, most) as memory (memory.id)}
        <MemoryCard {memory} />
      {:else}
        {#if sought}<p class="muted">No memory has those words.</p>{/if}
      {/each}
      {#if found.length > most}
        <button class="button" onclick={() => (most += PAGE)}>Show earlier</button>
      {/if}
    </div>
  </div>
</div>

<Modal bind:open={adding} title="Add a memory">
  <MemoryForm ondone={() => (adding = false)} />
</Modal>
