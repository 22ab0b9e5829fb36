<script lang="ts">
  import { SECTIONS, type SectionId } from "./sections";
  import { show } from "./show";

  const { ids }: { ids: SectionId[] } = $props();
  const jump = (id: SectionId) => show(document.getElementById(`settings-${id}`));
</script>

<div class="row wrap" role="group" aria-label="On this page">
  {#each ids as id (id)}
    <button class="button small" onclick={() => jump(id)}>{SECTIONS[id].title}</button>
  {/each}
</div>

<style>
  .row {
    gap: 6px;
    margin-top: -8px;
  }
</style>
