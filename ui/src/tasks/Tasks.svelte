<script lang="ts">
  import Board from "./Board.svelte";
  import TaskPage from "./TaskPage.svelte";

  const { id }: { id?: string } = $props();
</script>

{#if id}
  {#key id}<TaskPage {id} />{/key}
{:else}
  <Board />
{/if}
