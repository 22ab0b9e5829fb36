<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import Signpost from "@lucide/svelte/icons/signpost";
  import type { LetterId, ListLetters, Road } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import AddRoad from "./AddRoad.svelte";
  import Letters from "./Letters.svelte";
  import RoadCard from "./RoadCard.svelte";
  import { farEnd, lastHeard, RELAY } from "./words";

  /** The address of the road that is open. */
  const { id }: { id?: string } = $props();
  const city = getCity();

  const LATEST = 40;
  let readsAll = false;

  const roads = city.live((ask) => ask("road.list", {}));
  const past = city.live(correspondents);
  let adding = $state(false);

  const all = $derived(roads.value ?? []);
  const former = $derived(
    past.value?.addresses.filter((address) => !all.some((road) => road.address === address)) ?? [],
  );
  const addresses = $derived([...all.map(({ address }) => address), ...former]);
  const open = $derived(addresses.find((address) => address === id) ?? addresses[0]);
  const road = $derived(all.find(({ address }) => address === open));

  /** A road that was disconnected is known only by its letters. All are read only if asked. */
  async function correspondents() {
    const read = (input: ListLetters) => city.call("letter.list", input);
    const found = id ? (await read({ address: id, limit: 1 })).map(farEnd) : [];
    let before: LetterId | undefined;
    do {
      const letters = await read({ before, limit: readsAll ? 1000 : LATEST });
      found.push(...letters.map(farEnd));
      before = letters[0]?.id;
    } while (before && readsAll);
    const more = before !== undefined && (await read({ before, limit: 1 })).length > 0;
    return { addresses: [...new Set(found)].sort(), more };
  }

  function lookFurther() {
    readsAll = true;
    past.refresh();
  }

  function added({ address }: Road) {
    adding = false;
    roads.refresh();
    city.go("roads", address);
  }
</script>

{#snippet add(primary: boolean)}
  {#if !city.overview.city.demo}
    <button class={["button", { primary }]} onclick={() => (adding = true)}>
      <Plus size={16} /> Add a road
    </button>
  {/if}
{/snippet}

<div class="scroll">
  <div class="page stack loose">
    <header class="row">
      <div class="stack tight grow">
        <h1>Roads</h1>
        <p class="muted">A road carries letters between two cities. Nothing else is shared.</p>
      </div>
      {#if open}{@render add(false)}{/if}
    </header>
    <Problem error={roads.error} retry={roads.refresh} />
    <Problem error={past.error} retry={past.refresh} />

    {#if roads.value && open}
      <div class="roads">
        <nav class="stack" aria-label="This city’s roads">
          {#each all as it (it.address)}
            <a
              class="card stack tight"
              href={city.href("roads", it.address)}
              aria-current={it.address === open || undefined}
            >
              <span class="row">
                <span class="label clip grow" dir="auto">{it.name}</span>
                {#if it.waiting > 0}<span class="pill warn">{it.waiting} new</span>{/if}
              </span>
              <span class="muted small">{lastHeard(it)}</span>
            </a>
          {/each}
          {#each former as address (address)}
            <a
              class="card stack tight"
              href={city.href("roads", address)}
              aria-current={address === open || undefined}
            >
              <span class="label clip">{address}</span>
              <span class="muted small">Disconnected</span>
            </a>
          {/each}
          {#if past.value?.more}
            <button class="button quiet small" onclick={lookFurther}>Look for older roads</button>
          {/if}
        </nav>
        {#key open}
          <div class="stack loose">
            {#if road}
              <RoadCard {road} onclosed={past.refresh} />
            {:else}
              <p class="card">The road to {open} is disconnected. Its letters are kept here.</p>
            {/if}
            <Letters address={open} {road} />
          </div>
        {/key}
      </div>
    {:else if roads.value}
      <Empty
        icon={Signpost}
        title="No roads yet"
        text={city.overview.city.demo
          ? "In a city of your own, you and your chair can write to other cities from here."
          : "Join this city to another of yours, or to someone else’s. Then you and your chair can write to it."}
      >
        {@render add(true)}
      </Empty>
    {/if}
    {#if roads.value && !city.overview.city.demo}
      <p class="muted small">
        {RELAY} Join one, or run your own, in
        <a href={city.href("settings", "relay")}>Relay settings</a>.
      </p>
    {/if}
  </div>
</div>

<Modal bind:open={adding} title="Add a road"><AddRoad known={all} ondone={added} /></Modal>

<style>
  .roads {
    display: grid;
    grid-template-columns: clamp(170px, 24%, 260px) 1fr;
    gap: 20px;
  }

  nav {
    gap: 8px;
  }

  nav a {
    padding: 10px 12px;
  }

  nav a[aria-current] {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
</style>
