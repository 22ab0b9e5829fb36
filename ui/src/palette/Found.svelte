<script lang="ts">
  import type { Highlight } from "../bus/protocol.generated";

  const { before, found, after }: Highlight = $props();
</script>

{before}<mark>{found}</mark>{after}

<style>
  mark {
    border-radius: 3px;
    background: var(--warn-soft);
    color: var(--ink);
    font-weight: 600;
  }
</style>
