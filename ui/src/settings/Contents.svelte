<script lang="ts">
  import { SECTIONS, showSection, type SectionId } from "./sections";

  const { ids }: { ids: SectionId[] } = $props();
</script>

<div class="row wrap" role="group" aria-label="On this page">
  {#each ids as id (id)}
    <button class="button small" onclick={() => showSection(id)}>{SECTIONS[id].title}</button>
  {/each}
</div>

<style>
  .row {
    gap: 6px;
    margin-top: -8px;
  }
</style>
