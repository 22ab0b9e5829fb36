<script lang="ts">
  import { getMachine } from "./machine.svelte";
  import RuntimeCard from "./RuntimeCard.svelte";

  const machine = getMachine();
  machine.checkWhileShown();
</script>

<ul class="plain stack" aria-label="Known AI apps">
  {#each machine.runtimes as status (status.runtime)}<RuntimeCard {status} />{/each}
</ul>

<style>
  ul {
    gap: 8px;
  }
</style>
