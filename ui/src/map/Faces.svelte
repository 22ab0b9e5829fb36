<svelte:options namespace="svg" />

<script lang="ts">
  import type { Face } from "./iso";
  import "./paints.css";

  const { faces }: { faces: Face[] } = $props();
</script>

{#each faces as { d, paint }, index (index)}<path {d} class="face {paint}" />{/each}
