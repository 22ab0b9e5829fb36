<script lang="ts">
  import { untrack } from "svelte";
  import type { LetterId, Road } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";
  import Compose from "./Compose.svelte";
  import Thread from "./Thread.svelte";
  import { threads } from "./words";

  /** A road that was disconnected has only its address. */
  const { address, road }: { address: string; road?: Road } = $props();
  const city = getCity();

  const PAGE = 40;
  let before = $state<LetterId>();
  // A letter that waits comes first.
  let writing = $state(untrack(() => !road?.waiting));
  const sorting = new Attempt();
  const page = city.live(async (ask) => {
    const letters = await ask("letter.list", { address, before, limit: PAGE });
    const first = letters[0]?.id;
    const earlier = first ? await ask("letter.list", { address, before: first, limit: 1 }) : [];
    return { letters, next: earlier.length > 0 ? first : undefined };
  });

  const cities = new Live((ask) => ask("cities.list", {}));
  const ownName = (id?: string) =>
    cities.value?.find((it) => it.id === id && it.owner === city.overview.city.owner)?.name;

  function turnTo(id?: LetterId) {
    before = id;
    page.refresh();
  }
</script>

{#if road && writing}
  <Compose {address} label="Write to {road.name}" onsent={() => turnTo()} />
{:else if road}
  <button class="button" onclick={() => (writing = true)}>Write a new letter</button>
{/if}

<section class="stack" aria-label="Letters">
  {#if road && road.waiting > 1}
    <div class="row wrap">
      <p class="label grow">{road.waiting} letters are waiting for you</p>
      <button
        {@attach meant}
        class="button small"
        onclick={() => sorting.run(() => city.call("letter.dismiss", { which: address }))}
      >
        Put them all away
      </button>
    </div>
  {/if}
  <Problem error={sorting.error ?? page.error} />
  {#if page.value && (cities.value || cities.error)}
    {const { letters, next } = $derived(page.value)}
    {#each threads(letters) as thread (thread[0]?.thread)}
      <Thread letters={thread} address={road?.address} own={ownName(thread[0]?.road)} />
    {:else}
      <p class="muted">
        No letters yet. Write the first{city.ownerChairs ? "" : ", or ask your chair to"}.
      </p>
    {/each}
    {#if before || next}
      <div class="row">
        {#if next}<button class="button" onclick={() => turnTo(next)}>Earlier letters</button>{/if}
        {#if before}<button class="button" onclick={() => turnTo()}>Latest letters</button>{/if}
      </div>
    {/if}
  {/if}
</section>
