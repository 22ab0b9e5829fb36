<!-- Under a text: what does not hold in it, even where that stands in code or in a link. -->
<script lang="ts">
  import type { Citation } from "../bus/protocol.generated";
  import { getNames } from "../kit/names";
  import { reasonOf, titleOf, verdictOf } from "./marks";

  const { citations }: { citations: Citation[] } = $props();
  const names = getNames();
  const failed = $derived(citations.filter(({ found, unchecked }) => !found && !unchecked));
</script>

{#if failed.length > 0}
  <ul class="plain stack tight small" aria-label="What did not hold">
    {#each failed as citation, index (index)}
      <li><b>{titleOf(citation, names)}: {verdictOf(citation)}.</b> {reasonOf(citation)}</li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    padding-left: 10px;
    border-left: 3px solid var(--bad);
  }
</style>
