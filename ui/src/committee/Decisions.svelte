<script lang="ts">
  import Scale from "@lucide/svelte/icons/scale";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import Problem from "../kit/Problem.svelte";
  import CommitteeLink from "./CommitteeLink.svelte";
  import { isOver } from "./words";

  const city = getCity();
  const committees = city.live(
    () => city.call("committee.list", {}),
    ({ type }) => type === "committeeChanged" || type === "cityChanged",
  );

  const groups = $derived([
    { title: "Sitting now", list: committees.value?.filter(({ status }) => !isOver(status)) },
    { title: "Finished", list: committees.value?.filter(({ status }) => isOver(status)) },
  ]);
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
    {/if}
    {#each groups.filter(({ list }) => list?.length) as { title, list } (title)}
      <section class="stack">
        <h2 class="eyebrow">{title}</h2>
        {#each list as committee (committee.id)}<CommitteeLink {committee} />{/each}
      </section>
    {/each}
  </div>
</div>
