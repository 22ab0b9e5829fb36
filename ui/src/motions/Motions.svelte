<script lang="ts">
  import MotionList from "./MotionList.svelte";
  import MotionPage from "./MotionPage.svelte";

  const { id }: { id?: string } = $props();
</script>

{#if id}<MotionPage {id} />{:else}<MotionList />{/if}
