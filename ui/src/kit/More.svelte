<!-- The end of a list that is read in pages. -->
<script lang="ts">
  import type { Pages } from "../live/pages.svelte";
  import Problem from "./Problem.svelte";

  const { of }: { of: Pages<unknown> } = $props();
</script>

<Problem error={of.error} retry={of.refresh} />
{#if of.more}
  <div><button class="button" onclick={of.showMore}>Show earlier</button></div>
{/if}
