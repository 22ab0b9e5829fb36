<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import More from "../kit/More.svelte";
  import { clock } from "../kit/words";
  import ChangeCard from "./ChangeCard.svelte";
  import { occasion } from "./words";

  const PAGE = 15;

  const city = getCity();
  let agent = $state("");
  const changes = city.pages(
    (ask, limit) => ask("changes.list", { agent: agent || undefined, limit }),
    PAGE,
  );

  const all = $derived(changes.items ?? []);
  const writers = $derived(
    city.everyone.filter(({ mounts }) => mounts.some(({ access }) => access === "write")),
  );
  // One that has left, or may only read now, can have changes too.
  const agents = $derived(
    [...new Set([...writers.map(({ slug }) => slug), ...all.map((it) => it.agent), agent])].filter(
      Boolean,
    ),
  );
</script>

<div class="scroll">
  <div class="page stack loose">
    <header class="row wrap">
      <div class="grow stack tight">
        <h1>Changes</h1>
        <p class="muted">All that your agents did in your folders in the last 30 days.</p>
      </div>
      {#if agent || (all.length > 0 && agents.length > 1)}
        <select
          aria-label="Whose changes"
          bind:value={() => agent, (chosen) => ((agent = chosen), changes.startOver())}
        >
          <option value="">All agents</option>
          {#each agents as slug (slug)}<option value={slug}>{city.nameOf(slug)}</option>{/each}
        </select>
      {/if}
    </header>
    {#if changes.items?.length === 0}
      <Empty
        icon={History}
        title="Nothing has been changed"
        text="When an agent changes a folder that you gave it, you can see that here and take it back."
      />
    {/if}
    {#each all as change (change.id)}
      <article class="stack tight">
        <h2 class="row">
          <Avatar actor={change.agent} />
          {city.nameOf(change.agent)}
          <span class="muted small">{occasion(change.conversation)}, {clock(change.endedAt)}</span>
        </h2>
        <ChangeCard changeId={change.id} files={change.files} />
      </article>
    {/each}
    <More of={changes} />
  </div>
</div>

<style>
  select {
    width: auto;
  }

  h2 span {
    font-weight: 400;
  }
</style>
