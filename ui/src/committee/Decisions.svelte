<script lang="ts">
  import Scale from "@lucide/svelte/icons/scale";
  import SearchX from "@lucide/svelte/icons/search-x";
  import type { Summary } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Findings, repeats } from "../search/findings.svelte";
  import Found from "../search/Found.svelte";
  import CommitteeLink from "./CommitteeLink.svelte";
  import { isOver } from "./words";

  const FILTERS: Record<string, (committee: Summary) => boolean> = {
    All: () => true,
    "Sitting now": ({ status }) => !isOver(status),
    "Needs you": ({ needsOwner }) => needsOwner,
    Closed: ({ status }) => status === "closed",
    Cancelled: ({ status }) => status === "cancelled",
  };

  const city = getCity();
  const findings = new Findings(city, { only: "decisions", limit: 1000 });
  let filter = $state("All");

  const committees = city.live(
    () => city.call("committee.list", {}).finally(findings.refresh),
    ({ type }) => type === "committeeChanged" || type === "cityChanged",
  );

  const excerpts = $derived(
    findings.value &&
      new Map(findings.value.decisions.map((found) => [found.deliberationId, found.excerpt])),
  );
  const shown = $derived(
    (committees.value ?? []).filter(
      (committee) => FILTERS[filter]?.(committee) && (!excerpts || excerpts.has(committee.id)),
    ),
  );
  const groups = $derived([
    { title: "Sitting now", list: shown.filter(({ status }) => !isOver(status)) },
    { title: "Finished", list: shown.filter(({ status }) => isOver(status)) },
  ]);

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
      <h1 class="grow">Decisions</h1>
      {#if committees.value?.length}{@render open()}{/if}
    </header>
    <Problem error={committees.error} retry={committees.refresh} />
    {#if committees.value?.length === 0}
      <Empty
        icon={Scale}
        title="Nothing has been decided yet"
        text="Every committee is kept here: who said what, on what evidence, and how the decision was checked."
        children={open}
      />
    {:else if committees.value}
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
      <p class="unseen" role="status">{shown.length} of {committees.value.length} shown</p>
      <Problem error={findings.error} retry={findings.refresh} />
      {#if shown.length === 0}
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
