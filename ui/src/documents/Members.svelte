<!-- The attachments, messages, files and pictures that a file holds. -->
<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import type { ViewMember } from "../bus/protocol.generated";
  import { capitalised, size } from "../kit/words";
  import type { Source } from "./picture";
  import Thumbnail from "./Thumbnail.svelte";

  type Props = { members: ViewMember[]; source: Source; onopen: (name: string) => void };
  const { members, source, onopen }: Props = $props();

  const [MORE, PICTURES] = [100, 24];
  let count = $state(MORE);
  const pictures = $derived(members.filter(({ isPicture }) => isPicture).slice(0, PICTURES));
  // A picture that is part of the text has no name of its own to list.
  const files = $derived(members.filter((it) => it.bytes !== null || !pictures.includes(it)));
</script>

{#if members.length > 0}
  <section class="stack" aria-label="Files in it">
    <ul class="plain row wrap">
      {#each files.slice(0, count) as { name, title, bytes } (name)}
        <li class={{ whole: title !== null }}>
          <button class="button small" title={name} onclick={() => onopen(name)}>
            <Paperclip size={14} />
            <span class="clip">{title ?? (bytes === null ? capitalised(name) : name)}</span>
            {#if bytes !== null}<span class="muted size">{size(bytes)}</span>{/if}
          </button>
        </li>
      {/each}
    </ul>
    {#if files.length > count}
      <button class="button small quiet" onclick={() => (count += MORE)}>
        Show more ({files.length - count})
      </button>
    {/if}
    {#if pictures.length > 0}
      <div class="row wrap">
        {#each pictures as { name } (name)}
          {const within = $derived([...(source.within ?? []), name])}
          <Thumbnail source={{ ...source, within }} {name} onopen={() => onopen(name)} />
        {/each}
      </div>
    {/if}
  </section>
{/if}

<style>
  section {
    gap: 8px;
  }

  :global(.leaf) > section {
    padding: 12px;
  }

  ul {
    gap: 6px;
  }

  li,
  li button {
    max-width: 100%;
  }

  .whole {
    width: 100%;
  }

  .size {
    flex: none;
    font-weight: 400;
  }
</style>
