<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Attachment } from "../bus/protocol.generated";
  import { nameOf, size } from "./attaching";
  import Chip from "./Chip.svelte";

  type Props = {
    text: string;
    attachments?: Attachment[];
    from?: string;
    title?: string;
    onopen: (reference: string) => void;
    /** What stands under a message that is still queued. */
    children?: Snippet;
  };
  const { text, attachments = [], from, title, onopen, children }: Props = $props();
</script>

<div class={["message stack tight", { queued: children }]} {title}>
  {#if from}<p class="eyebrow">{from}</p>{/if}
  <p class="typed" dir="auto">{text}</p>
  {#if attachments.length > 0}
    <ul class="plain row wrap" aria-label="Attached files">
      {#each attachments as { path, bytes } (path)}
        <Chip name={nameOf(path)} note={size(bytes)} onopen={() => onopen(path)} />
      {/each}
    </ul>
  {/if}
  {@render children?.()}
</div>

<style>
  .message {
    grid-template-columns: minmax(0, 1fr);
    justify-self: end;
    max-width: 82%;
    padding: 10px 14px;
    border-radius: 14px 14px 4px;
    background: var(--accent-soft);
  }

  .queued {
    border: 1px dashed var(--edge);
    background: none;
  }

  ul {
    gap: 6px;
    padding-top: 4px;
  }
</style>
