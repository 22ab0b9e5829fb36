<script lang="ts">
  import type { Highlight } from "../bus/protocol.generated";
  import { plain } from "../kit/words";

  const { before, found, after }: Highlight = $props();
</script>

{plain(before)}<mark>{found}</mark>{plain(after)}

<style>
  mark {
    border-radius: 3px;
    background: var(--warn-soft);
    color: var(--ink);
    font-weight: 600;
  }
</style>
