<script lang="ts">
  import type { FileDiff } from "../bus/protocol.generated";
  import Busy from "../kit/Busy.svelte";
  import Problem from "../kit/Problem.svelte";
  import { counted } from "../kit/words";
  import { Live } from "../live/live.svelte";
  import { contrast } from "./words";

  const { read }: { read: () => Promise<FileDiff> } = $props();
  const live = new Live(() => read());
</script>

{#snippet side(text: string | null, other: string | null, tone: string)}
  {#if text === null}
    <td><span class="unseen">Nothing</span></td>
  {:else if other === null}
    <td class="typed {tone}">{text}</td>
  {:else}
    {const [head, middle, tail] = $derived(contrast(text, other))}
    <td class="typed {tone}">{head}<mark>{middle}</mark>{tail}</td>
  {/if}
{/snippet}

{#if live.value}
  {const { differences, more, notes } = $derived(live.value)}
  {#each notes as note, at (at)}<p>{note}</p>{/each}
  {#if differences.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard scrolls what has the focus) -->
    <table tabindex="0" aria-label="Differences">
      <thead class="eyebrow">
        <tr><th class="place">Where</th><th>Before</th><th>After</th></tr>
      </thead>
      <tbody>
        {#each differences as { place, before, after }, at (at)}
          <tr>
            <th scope="row" class="muted small">{place}</th>
            {@render side(before, after, "before")}
            {@render side(after, before, "after")}
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
  {#if more > 0}<p class="muted">And {counted(more, "more difference")}.</p>{/if}
{:else if live.error}
  <Problem error={live.error} retry={live.refresh} />
{:else}
  <Busy text="Comparing the two versions" />
{/if}

<style>
  table {
    width: 100%;
    border-spacing: 4px 3px;
    table-layout: fixed;
  }

  th,
  td {
    padding: 5px 8px;
    border-radius: 6px;
    text-align: start;
    vertical-align: baseline;
  }

  tbody th {
    font-weight: 400;
  }

  .place {
    width: 116px;
  }

  .before {
    --strong: var(--bad);
    background: var(--bad-soft);
  }

  .after {
    --strong: var(--good);
    background: var(--good-soft);
  }

  mark {
    background: none;
    color: var(--strong);
    font-weight: 650;
  }
</style>
