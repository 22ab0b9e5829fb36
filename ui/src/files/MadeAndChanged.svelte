<!-- All that agents did in the owner's folders, by day. -->
<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import ChangeCard from "../changes/ChangeCard.svelte";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import More from "../kit/More.svelte";
  import Turn from "./Turn.svelte";
  import { dayOf } from "./words";

  const PAGE = 15;

  const city = getCity();
  let agent = $state("");
  const changes = city.pages(
    (ask, limit) => ask("changes.list", { agent: agent || undefined, limit }),
    PAGE,
  );

  const all = $derived(changes.items ?? []);
  const days = $derived(all.map(({ endedAt }) => dayOf(endedAt)));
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

<div class="stack loose">
  {#if agent || all.length > 0}
    <div class="row wrap">
      <p class="muted grow">All that your agents did in your folders in the last 30 days.</p>
      {#if agent || agents.length > 1}
        <select
          class="input"
          aria-label="Whose changes"
          bind:value={() => agent, (chosen) => ((agent = chosen), changes.startOver())}
        >
          <option value="">All agents</option>
          {#each agents as slug (slug)}<option value={slug}>{city.nameOf(slug)}</option>{/each}
        </select>
      {/if}
    </div>
  {/if}
  {#if changes.items?.length === 0}
    <Empty
      icon={History}
      title="Nothing has been changed"
      text="When an agent makes or changes a file in a folder that you gave it, you can open it here, see what is different and take it back."
    />
  {/if}
  {#each all as change, index (change.id)}
    {#if days[index] !== days[index - 1]}<h2 class="eyebrow">{days[index]}</h2>{/if}
    <article class="stack">
      <Turn {change} />
      <ChangeCard changeId={change.id} files={change.files} />
    </article>
  {/each}
  <More of={changes} />
</div>

<style>
  select {
    width: auto;
  }

  h2 {
    margin-bottom: -10px;
    font-size: 11px;
  }

  article {
    gap: 8px;
  }
</style>
