<script lang="ts">
  import { getCity } from "../city/city";
  import { reach, type Leave } from "./words";

  const { leave }: { leave: Leave } = $props();
  const city = getCity();
</script>

{#if city.overview.city.demo}
  <p class="muted small">It follows a script.</p>
{:else if city.cage}
  {#each reach(leave, city.cage, city.overview.city.private) as paragraph (paragraph)}
    <p class="muted small">{paragraph}</p>
  {/each}
{/if}
