<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import type { Change } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import Problem from "../kit/Problem.svelte";
  import { clock, counted } from "../kit/words";
  import ChangeCard from "./ChangeCard.svelte";
  import { occasion } from "./words";

  const PAGE = 15;

  const city = getCity();
  const changes = city.live(
    () => city.call("changes.list", {}),
    ({ type }) => type === "cityChanged",
  );

  let agent = $state("");
  let wanted = $state(PAGE);

  const all: Change[] = $derived(changes.value ?? []);
  const agents = $derived([...new Set(all.map((change) => change.agent))]);
  const chosen = $derived(all.filter((change) => !agent || change.agent === agent));
</script>

<div class="scroll">
  <div class="page stack loose">
    <header class="row wrap">
      <div class="grow stack tight">
        <h1>Changes</h1>
        <p class="muted">All that your agents did in your folders in the last 30 days.</p>
      </div>
      {#if agents.length > 1}
        <select aria-label="Whose changes" bind:value={agent}>
          <option value="">All agents</option>
          {#each agents as slug (slug)}<option value={slug}>{city.nameOf(slug)}</option>{/each}
        </select>
      {/if}
    </header>
    <Problem error={changes.error} retry={changes.refresh} />
    {#if changes.value?.length === 0}
      <Empty
        icon={History}
        title="Nothing has been changed"
        text="When an agent changes a folder that you gave it, you can see that here and take it back."
      />
    {/if}
    {#each chosen.slice(0, wanted) as change (change.id)}
      <article class="stack tight">
        <h2 class="row">
          <Avatar actor={change.agent} />
          {city.nameOf(change.agent)}
          <span class="muted small">{occasion(change.conversation)}, {clock(change.endedAt)}</span>
        </h2>
        <ChangeCard changeId={change.id} files={change.files} />
      </article>
    {/each}
    {#if chosen.length > wanted}
      <button class="button" onclick={() => (wanted += PAGE)}>
        Show earlier ({counted(chosen.length - wanted, "turn")})
      </button>
    {/if}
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
