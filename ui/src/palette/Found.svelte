<script lang="ts">
  import type { Highlight } from "../bus/protocol.generated";

  const { before, found, after }: Highlight = $props();

  /** An excerpt is cut from Markdown, whose marks are noise in one line. */
  const plain = (text: string) => text.replace(/\*\*|`/g, "").replace(/\|[-:| ]*/g, " ");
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
