<!-- The rows of the sheets that a figure was worked out from. -->
<script lang="ts">
  import type { CitedFile, CitedQuery, SourceRow } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";
  import { labelOf } from "./marks";

  const { query, file }: { query: CitedQuery; file?: CitedFile } = $props();
  const city = getCity();

  const behind = new Live(() => city.call("citations.rows", { query, file }));
  const tables = $derived.by(() => {
    const all: SourceRow[][] = [];
    const kindOf = (row?: SourceRow) => JSON.stringify([row?.path, row?.columns]);
    for (const row of behind.value?.rows ?? []) {
      if (kindOf(all.at(-1)?.[0]) === kindOf(row)) all.at(-1)?.push(row);
      else all.push([row]);
    }
    return all;
  });
</script>

<Problem error={behind.error} retry={behind.refresh} />
{#if behind.value}
  {const { rows, count } = $derived(behind.value)}
  <p class="muted small">
    {count.toLocaleString()}
    {count === 1 ? "row goes" : "rows go"} into this result, as the files read today.
    {#if count > rows.length}These are the first {rows.length}.{/if}
  </p>
  {#each tables as table, index (index)}
    {const name = $derived(labelOf(table[0]?.path ?? ""))}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
    <div class="rows" role="region" aria-label={name} tabindex="0">
      <table>
        <thead>
          <tr>
            <th>{name}</th>
            {#each table[0]?.columns ?? [] as column, at (at)}<th>{column}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each table as { place, cells }, row (row)}
            <tr>
              <td class="muted">{place.replace("!", " ")}</td>
              {#each cells as cell, at (at)}
                <td class={{ number: typeof cell === "number" }} dir="auto">{cell}</td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  {/each}
{:else if !behind.error}
  <p class="muted" role="status">Finding its rows…</p>
{/if}
<details class="small">
  <summary class="muted">The query</summary>
  <pre class="excerpt">{query.input.sql}</pre>
</details>

<style>
  .rows {
    max-height: 50vh;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
  }

  table {
    width: 100%;
    border-collapse: collapse;
  }

  :is(th, td) {
    padding: 5px 12px;
    border-bottom: 1px solid var(--line);
    text-align: start;
    white-space: nowrap;
  }

  th {
    position: sticky;
    top: 0;
    background: var(--sunk);
  }

  .number {
    font-variant-numeric: tabular-nums;
  }
</style>
