<script lang="ts">
  import type { ChangedFile } from "../bus/protocol.generated";
  import { meant } from "../kit/meant";
  import Pill from "../kit/Pill.svelte";
  import { KINDS, mayUndo, STATES } from "./words";

  type Props = { file: ChangedFile; onview: () => void; onundo?: () => void };
  const { file, onview, onundo }: Props = $props();

  const badge = $derived(STATES[file.undo]);
  const names = $derived(file.path.split("/"));
  const name = $derived(names.at(-1));
</script>

<li>
  <div class="row">
    <span class="kind small {file.kind}">{KINDS[file.kind]}</span>
    <button class="path grow clip" title={file.path} onclick={onview}>
      <span class="name">{name}</span>
      <span class="muted small">
        {#if file.item !== "file"}{file.item}{/if}
        {#if names.length > 1}in {names.slice(0, -1).join(" / ")}{/if}
      </span>
    </button>
    {#if badge}<Pill {...badge} />{/if}
    {#if onundo && mayUndo(file.undo)}
      {const verb = $derived(file.undo === "possible" ? "Undo" : "Try again")}
      <button
        {@attach meant}
        class="button small quiet"
        aria-label="{verb} {name}"
        onclick={onundo}
      >
        {verb}
      </button>
    {/if}
  </div>
  {#if file.note}<p class="note muted small">{file.note}</p>{/if}
</li>

<style>
  li {
    padding-block: 3px;
    border-top: 1px solid var(--line);
  }

  .path {
    color: var(--muted);
  }

  .row {
    min-height: 28px;
  }

  .kind {
    flex: none;
    width: 62px;
    color: var(--muted);
  }

  .added {
    color: var(--good);
  }

  .removed {
    color: var(--bad);
  }

  .name {
    margin-right: 4px;
    color: var(--accent);
    font-weight: 550;
  }

  .path:hover .name {
    text-decoration: underline;
  }

  .note {
    margin: 0 0 4px 72px;
  }
</style>
