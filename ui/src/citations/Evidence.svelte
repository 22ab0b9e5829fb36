<!-- What is behind a citation or a figure. -->
<script lang="ts">
  import type { Actor, Citation, CitedAmount } from "../bus/protocol.generated";
  import { isLetter, labelOf, reasonOf, verdictOf } from "./marks";
  import Place from "./Place.svelte";
  import Rows from "./Rows.svelte";

  const { citation, by }: { citation: Citation; by?: Actor } = $props();

  const { reference, found, unchecked, excerpt, file, figure } = $derived(citation);
  /** A file that is not there has no place to show. */
  const hasPlace = $derived(
    !isLetter(reference) && !/no mount|no such file/.test(citation.problem),
  );
  let opened = $state.raw<CitedAmount>();
</script>

<p class="row">
  <span class={["pill", found ? "good" : { bad: !unchecked }]}>{verdictOf(citation)}</span>
  <span class="grow" dir="auto">
    {#if !found}
      {reasonOf(citation)}
    {:else if figure}
      City Hall worked it out again: {excerpt}
    {:else}
      City Hall found this place{file?.quotation ? ", and the words quoted from it" : ""}.
    {/if}
  </span>
</p>

{#if figure?.query}
  <Rows query={figure.query} {file} />
{:else if figure}
  {#if !found}<p class="excerpt">{figure.mark.slice(1, -1)}</p>{/if}
  <ul class="plain stack">
    {#each figure.amounts as amount, index (index)}
      <li class="stack tight">
        <p class="row">
          <b>{amount.written}</b>
          {#if amount.file}
            <button
              class="citation good"
              aria-expanded={opened === amount}
              onclick={() => (opened = opened === amount ? undefined : amount)}
            >
              {labelOf(amount.reference)}
            </button>
          {:else if !amount.reference}
            <span class="pill">in no citation</span>
          {/if}
        </p>
        {#if opened === amount}
          <Place {...amount} {by} />
        {:else if amount.excerpt}
          <p class="excerpt" dir="auto">{amount.excerpt}</p>
        {/if}
      </li>
    {/each}
  </ul>
{:else if hasPlace}
  <Place {reference} {file} {excerpt} {by} />
{:else if excerpt}
  <p class="excerpt" dir="auto">{excerpt}</p>
{/if}
