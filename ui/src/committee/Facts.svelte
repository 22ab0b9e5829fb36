<script lang="ts">
  import type { Actor, Citation } from "../bus/protocol.generated";
  import Cited from "../citations/Cited.svelte";

  /** A titled part of the record. With nothing to say, it takes no room. */
  type Props = { title: string; of: string | string[]; citations?: Citation[]; by?: Actor };
  const { title, of, citations, by }: Props = $props();

  const items = $derived([of].flat().filter((item) => item));
</script>

{#if items.length > 0}
  <div class="stack tight">
    <h4 class="eyebrow">{title}</h4>
    <ul class={["stack tight", { plain: items.length === 1 }]}>
      {#each items as text, index (index)}<li><Cited {text} {citations} {by} /></li>{/each}
    </ul>
  </div>
{/if}

<style>
  ul:not(.plain) {
    padding-left: 16px;
  }

  li::marker {
    color: var(--edge);
  }
</style>
