<script lang="ts">
  import FileIcon from "@lucide/svelte/icons/file";
  import X from "@lucide/svelte/icons/x";

  type Props = { name: string; note: string; onopen?: () => void; onremove?: () => void };
  const { name, note, onopen, onremove }: Props = $props();
</script>

<li class="row small">
  <FileIcon size={14} />
  {#if onopen}
    <button class="clip name" title={name} onclick={onopen}>{name}</button>
  {:else}
    <span class="clip" title={name}>{name}</span>
  {/if}
  <span class="muted note">{note}</span>
  {#if onremove}
    <button type="button" class="remove" aria-label="Remove {name}" onclick={onremove}>
      <X size={14} />
    </button>
  {/if}
</li>

<style>
  li {
    gap: 6px;
    min-width: 0;
    max-width: 100%;
    min-height: 28px;
    padding-inline: 9px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--card);
  }

  .note {
    flex: none;
  }

  .name:hover {
    text-decoration: underline;
  }

  .remove {
    display: grid;
    flex: none;
    place-items: center;
    width: 24px;
    height: 24px;
    margin-right: -7px;
  }
</style>
