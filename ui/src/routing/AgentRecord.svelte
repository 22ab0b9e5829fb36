<script lang="ts">
  import type { TrackRecord } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Modal from "../kit/Modal.svelte";
  import { spotlight } from "../kit/spotlight";
  import { capitalised, counted } from "../kit/words";
  import CardForm from "./CardForm.svelte";
  import ResultsChart from "./ResultsChart.svelte";
  import TagTable from "./TagTable.svelte";
  import { BEST } from "./words";

  const { record, sought }: { record: TrackRecord; sought: boolean } = $props();
  const city = getCity();
  const { card, results, settled, tags } = $derived(record);

  const LISTED = 10;
  let editing = $state(false);
</script>

<section class="card stack" aria-label={card.name} {@attach spotlight(sought)}>
  <header class="row">
    <Avatar actor={card.agent} size={32} />
    <div class="grow">
      <h2 class="clip">{card.name}</h2>
      <p class="muted small">{capitalised(card.cost)} cost · {counted(settled, "score")}</p>
    </div>
    {#if card.availability === "away"}<span class="pill warn">Away</span>{/if}
    <button
      class="button small"
      aria-label="Edit the strengths of {card.name}"
      disabled={!city.overview.city.writable}
      onclick={() => (editing = true)}
    >
      Edit…
    </button>
  </header>

  {#if results.length > 0}
    <ResultsChart {results} name={card.name} />
  {:else}
    <p class="muted">Its scores will be drawn here as its tasks are checked.</p>
  {/if}
  {#if tags.length > 0}
    <TagTable {tags} />
  {:else}
    <p class="muted">Press Edit to say what it is good at.</p>
  {/if}
  {#if results.length > 0}
    <details>
      <summary class="muted small">Its latest tasks</summary>
      <ul class="plain stack tight small">
        {#each results
          .slice(-LISTED)
          .reverse() as { taskId, title, quality, verified }, index (index)}
          <li class="row">
            <a class="grow clip" href={city.href("tasks", taskId)}>{title}</a>
            {quality} of {BEST}{verified ? "" : ", not checked"}
          </li>
        {/each}
      </ul>
    </details>
  {/if}
</section>

<Modal bind:open={editing} title="{card.name}’s strengths" wide>
  <CardForm {card} ondone={() => (editing = false)} />
</Modal>

<style>
  li {
    min-height: 24px;
  }
</style>
