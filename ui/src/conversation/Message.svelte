<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Attachment, Slug } from "../bus/protocol.generated";
  import { isPicture } from "../documents/picture";
  import Thumbnail from "../documents/Thumbnail.svelte";
  import { size } from "../kit/words";
  import { nameOf } from "./attaching";
  import Chip from "./Chip.svelte";

  type Props = {
    /** Who was sent it. */
    agent: Slug;
    text: string;
    attachments?: Attachment[];
    from?: string;
    title?: string;
    onopen: (reference: string) => void;
    /** What stands under a message that is still queued. */
    children?: Snippet;
  };
  const { agent, text, attachments = [], from, title, onopen, children }: Props = $props();
  const pictures = $derived(attachments.filter(({ path }) => isPicture(path)));
</script>

<div class={["message stack tight", { queued: children }]} {title}>
  {#if from}<p class="eyebrow">{from}</p>{/if}
  <p class="typed" dir="auto">{text}</p>
  {#if pictures.length > 0}
    <div class="row wrap pictures">
      {#each pictures as { path } (path)}
        <Thumbnail
          source={{ agent, reference: path }}
          name={nameOf(path)}
          onopen={() => onopen(path)}
        />
      {/each}
    </div>
  {/if}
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

  ul,
  .pictures {
    gap: 6px;
    padding-top: 4px;
  }
</style>
