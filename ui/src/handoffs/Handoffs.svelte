<script lang="ts">
  import HandoffList from "./HandoffList.svelte";
  import HandoffPage from "./HandoffPage.svelte";

  const { id }: { id?: string } = $props();
</script>

{#if id}<HandoffPage {id} />{:else}<HandoffList />{/if}
