<script lang="ts">
  import type { Snippet } from "svelte";
  import icon from "../../../icons/icon.svg";

  const { children }: { children: Snippet } = $props();
</script>

<main class="stack loose">
  <img src={icon} alt="City Hall" width="56" height="56" />
  {@render children()}
</main>

<style>
  main {
    justify-items: center;
    max-width: 560px;
    margin: auto;
    padding: 24px;
    overflow-y: auto;
  }
</style>
