<script lang="ts">
  import type { TagRecord } from "../bus/protocol.generated";
  import { counted } from "../kit/words";
  import { BEST, RATINGS } from "./words";

  const { tags }: { tags: TagRecord[] } = $props();

  const SHOWN = 6;
  let all = $state(false);

  const sorted = $derived(
    [...tags].sort((a, b) => b.tasks - a.tasks || (b.rating ?? 0) - (a.rating ?? 0)),
  );
</script>

<table class="small">
  <thead>
    <tr class="muted"><th>Kind of work</th><th>Rated as</th><th>Its tasks scored</th></tr>
  </thead>
  <tbody>
    {#each all ? sorted : sorted.slice(0, SHOWN) as { tag, rating, tasks, quality } (tag)}
      <tr>
        <th scope="row" class="clip">{tag}</th>
        <td>
          {#if rating === null}
            <span class="muted">Not rated</span>
          {:else}
            <span class="bar" style:--share={rating / BEST}></span>
            {RATINGS[rating - 1]}
          {/if}
        </td>
        <td>
          {#if quality === null}
            <span class="muted">None yet</span>
          {:else}
            <span class="bar earned" style:--share={quality / BEST}></span>
            {Number(quality.toFixed(1))} of {BEST}
            <span class="muted">({counted(tasks, "task")})</span>
          {/if}
        </td>
      </tr>
    {/each}
  </tbody>
</table>
{#if !all && tags.length > SHOWN}
  <button class="button small" onclick={() => (all = true)}>Show all {tags.length}</button>
{/if}

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }

  th,
  td {
    padding: 3px 8px 3px 0;
    text-align: start;
    white-space: nowrap;
  }

  thead th {
    font-weight: 400;
  }

  thead th:last-child {
    width: 40%;
  }

  .bar {
    --fill: var(--edge);
    display: inline-block;
    width: 56px;
    height: 8px;
    margin-right: 4px;
    border-radius: 4px;
    background: linear-gradient(to right, var(--fill) calc(var(--share) * 100%), var(--sunk) 0);
  }

  .earned {
    --fill: var(--accent);
  }
</style>
