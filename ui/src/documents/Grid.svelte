<script lang="ts">
  import type { GridRow } from "../bus/protocol.generated";
  import { capitalised } from "../kit/words";
  import { displayed } from "./cells";

  const { columns, rows }: { columns: string[]; rows: GridRow[] } = $props();
  const citedColumns = $derived(new Set(rows.flatMap(({ cited }) => cited)));
</script>

<table>
  <thead>
    <tr>
      <th scope="col"><span class="unseen">Row</span></th>
      {#each columns as name, at (name)}
        <th scope="col" class={{ touched: citedColumns.has(at) }}>{name}</th>
      {/each}
      <td class="rest"></td>
    </tr>
  </thead>
  <tbody>
    {#each rows as { number, cells, cited } (number)}
      <tr>
        <th scope="row" class={{ touched: cited.length > 0 }}>{number}</th>
        {#each columns as name, at (name)}
          {const { parts, note, hasRemark, isNumber } = $derived(displayed(cells[at] ?? ""))}
          {const isCited = $derived(cited.includes(at))}
          <td
            class={{ cited: isCited, number: isNumber, remark: hasRemark }}
            title={capitalised(note) || undefined}
          >
            <svelte:element this={isCited ? "mark" : "div"} class="text" dir="auto">
              {#each parts as part, index (index)}{#if index % 2}<s>
                    {part}
                  </s>{:else}{part}{/if}{/each}
            </svelte:element>
            {#if hasRemark}<p class="muted">{capitalised(note)}</p>{/if}
          </td>
        {/each}
        <td class="rest"></td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    min-width: 100%;
    border-spacing: 0;
    font-size: calc(13px * var(--zoom));
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 0.3em 0.7em;
    border: solid var(--line);
    border-width: 0 1px 1px 0;
    vertical-align: top;
  }

  .text,
  p {
    display: block;
    width: max-content;
    min-width: 3.5em;
    max-width: 26em;
    background: none;
    color: inherit;
    white-space: pre-line;
  }

  p {
    color: var(--muted);
    font-size: 0.88em;
  }

  .number .text {
    margin-left: auto;
    text-align: end;
  }

  .rest {
    width: 100%;
    padding: 0;
    border-right: 0;
  }

  th,
  thead .rest {
    position: sticky;
    background: var(--paper);
    color: var(--muted);
    font-weight: 550;
    white-space: nowrap;
  }

  thead :is(th, td) {
    top: 0;
    z-index: 1;
  }

  th:first-child {
    left: 0;
    text-align: end;
  }

  thead th:first-child {
    z-index: 2;
  }

  .touched {
    background: var(--warn-soft);
    color: var(--warn);
  }

  .cited {
    background: var(--warn-soft);
    box-shadow: inset 0 0 0 1.5px var(--warn-line);
  }
</style>
