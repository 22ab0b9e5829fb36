<script lang="ts">
  import Scale from "@lucide/svelte/icons/scale";
  import SearchX from "@lucide/svelte/icons/search-x";
  import type { ListCommittees, Summary } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import More from "../kit/More.svelte";
  import Problem from "../kit/Problem.svelte";
  import { whenChanged } from "../live/live.svelte";
  import { recordFindings, repeats } from "../search/findings.svelte";
  import Found from "../search/Found.svelte";
  import CommitteeLink from "./CommitteeLink.svelte";
  import { WHAT_IT_IS } from "./words";

  type Filter = { sitting?: (committee: Summary) => boolean; finished?: ListCommittees };
  const FILTERS: Record<string, Filter> = {
    All: { sitting: () => true, finished: { open: false } },
    "Under way": { sitting: () => true },
    "Needs you": { sitting: ({ needsOwner }) => needsOwner },
    Closed: { finished: { status: "closed" } },
    Cancelled: { finished: { status: "cancelled" } },
  };

  const city = getCity();
  const findings = recordFindings(city, { only: "decisions", limit: 1000 });
  let filter = $state("All");

  const excerpts = $derived(
    findings.value &&
      new Map(findings.value.decisions.map((found) => [found.deliberationId, found.excerpt])),
  );
  const ids = $derived(excerpts && [...excerpts.keys()]);
  const newest = city.live((ask) => ask("committee.list", { limit: 1 }).finally(findings.refresh));
  const finished = city.pages(async (ask, limit) => {
    const wanted = FILTERS[filter]?.finished;
    return wanted ? ask("committee.list", { ...wanted, ids, limit }) : [];
  });

  whenChanged(() => [filter, ids], finished.startOver);

  const sitting = $derived(
    city.overview.committees.filter(
      (it) => FILTERS[filter]?.sitting?.(it) && (excerpts?.has(it.id) ?? true),
    ),
  );
  const groups = $derived([
    { title: "Under way", list: sitting },
    { title: "Finished", list: finished.items ?? [] },
  ]);
  const shown = $derived(groups.flatMap(({ list }) => list));

  function showAll() {
    findings.text = "";
    filter = "All";
  }
</script>

{#snippet open()}
  {#if city.overview.city.writable}
    <a class="button primary" href={city.href("new-committee")}>Open a committee</a>
  {/if}
{/snippet}

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="row">
      <div class="stack tight grow">
        <h1>Decisions</h1>
        <p class="muted">{WHAT_IT_IS}</p>
      </div>
      {#if newest.value?.length}{@render open()}{/if}
    </header>
    <Problem error={newest.error} retry={newest.refresh} />
    {#if newest.value?.length === 0}
      <Empty
        icon={Scale}
        title="Nothing has been decided yet"
        text="Every committee is kept here: who said what, on what evidence, and how the decision was checked."
        children={open}
      />
    {:else if newest.value}
      <div class="row" role="search">
        <input
          class="input grow"
          type="search"
          aria-label="Search the decisions"
          placeholder="Search questions, outcomes, evidence and people"
          maxlength="200"
          bind:value={findings.text}
        />
        <select class="input" aria-label="Show" bind:value={filter}>
          {#each Object.keys(FILTERS) as name (name)}<option>{name}</option>{/each}
        </select>
      </div>
      <p class="unseen" role="status">{shown.length} shown</p>
      <Problem error={findings.error} retry={findings.refresh} />
      {#if finished.items && shown.length === 0}
        <Empty icon={SearchX} title="No decision matches" text="Try fewer words, or other ones.">
          <button class="button" onclick={showAll}>Show all</button>
        </Empty>
      {/if}
    {/if}
    {#each groups.filter(({ list }) => list.length) as { title, list } (title)}
      <section class="stack">
        <h2 class="eyebrow">{title}</h2>
        {#each list as committee (committee.id)}
          {const excerpt = $derived(excerpts?.get(committee.id))}
          <div>
            <CommitteeLink {committee} />
            {#if excerpt && !repeats(excerpt, committee.question)}
              <p class="found muted small"><Found {...excerpt} /></p>
            {/if}
          </div>
        {/each}
      </section>
    {/each}
    {#if !newest.error}<More of={finished} />{/if}
  </div>
</div>

<style>
  select {
    width: 150px;
  }

  .found {
    margin-inline: 12px;
    padding: 6px 12px;
    border-radius: 0 0 9px 9px;
    background: var(--sunk);
  }
</style>
