<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import type { Slug } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";

  /** `reference` is a citation or a path, in the folders of `agent`. */
  const { agent, reference }: { agent: Slug; reference: string } = $props();
  const city = getCity();

  const preview = new Live(() => city.call("documents.preview", { agent, reference }));
  const opening = new Attempt();
  const open = (folder: boolean) =>
    opening.run(() => city.call("documents.open", { agent, reference, folder }));

  const firstCited = $derived(preview.value?.passages.findIndex(({ cited }) => cited));
  const bringIntoView = (element: Element) => element.scrollIntoView({ block: "center" });
</script>

<div class="row wrap">
  <p class="muted small grow">As the file reads today.</p>
  <button class="button" onclick={() => open(false)}>
    <ExternalLink size={15} /> Open in its own app
  </button>
  <button class="button" onclick={() => open(true)}><FolderOpen size={15} /> Show folder</button>
</div>
<Problem error={opening.error} />
<Problem error={preview.error} retry={preview.refresh} />
{#if preview.value}
  {#each preview.value.notes as note (note)}<p class="card warn small">{note}</p>{/each}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div class="passages" role="region" aria-label={preview.value.path} tabindex="0">
    {#each preview.value.passages as { place, text, cited }, index (index)}
      <div class={["passage", { cited }]} {@attach index === firstCited && bringIntoView}>
        <span class="muted small">{place}</span>
        <p class="typed" dir="auto">
          {#if cited}<mark>{text}</mark>{:else}{text}{/if}
        </p>
      </div>
    {:else}
      <p class="none muted">There is no text to show.</p>
    {/each}
  </div>
{:else if !preview.error}
  <p class="muted" role="status">Reading…</p>
{/if}

<style>
  .passages {
    display: grid;
    grid-template-columns: fit-content(28%) 1fr;
    max-height: 58vh;
    overflow-y: auto;
    padding-block: 8px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .passage {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: baseline;
    gap: 16px;
    padding: 3px 16px;
  }

  .none {
    grid-column: 1 / -1;
    padding: 3px 16px;
  }

  .cited {
    background: var(--warn-soft);
  }

  mark {
    background: none;
    color: inherit;
  }
</style>
