<script lang="ts">
  import type { ChangedFile, Slug } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { namesIn, shownPath } from "../city/paths";
  import Open from "../documents/Open.svelte";
  import { meant } from "../kit/meant";
  import Pill from "../kit/Pill.svelte";
  import { plainly } from "../kit/plainly";
  import { isThere, KINDS, mayUndo, STATES } from "./words";

  type Props = {
    file: ChangedFile;
    /** In whose folders it is, unless that agent has left. */
    agent?: Slug;
    onview: () => void;
    onundo?: () => void;
    onredo?: () => void;
    /** For the work of others, which is undone only if it is ticked. */
    tick?: { ticked: boolean; set: (ticked: boolean) => void };
  };
  const { file, agent, onview, onundo, onredo, tick }: Props = $props();
  const city = getCity();

  const badge = $derived(STATES[file.undo]);
  const path = $derived(shownPath(city, file.path, agent));
  const from = $derived(file.from && shownPath(city, file.from, agent));
  const names = $derived(path.split("/"));
  const name = $derived(file.item === "history" ? "Git history" : names.at(-1));
  const folder = $derived(names.slice(0, -1).join(" / "));
  const origin = $derived.by(() => {
    const parts = from?.split("/");
    return parts?.slice(0, -1).join(" / ") === folder ? parts.at(-1) : parts?.join(" / ");
  });
  const note = $derived(file.note ?? (file.by === "other" ? file.evidence : null));
</script>

<li>
  <div class="row">
    {#if tick}
      <input
        type="checkbox"
        aria-label="Undo {name} too"
        disabled={!mayUndo(file.undo)}
        bind:checked={() => tick.ticked, tick.set}
      />
    {/if}
    <span class="kind small {file.kind}">{KINDS[file.kind]}</span>
    <button class="path grow clip" title={from ? `${from} → ${path}` : path} onclick={onview}>
      <span class="name">{name}</span>
      <span class="muted small">
        {#if file.item === "folder" || file.item === "link"}{file.item}{/if}
        {#if folder}in {folder}{/if}{#if origin}, was {origin}{/if}
      </span>
    </button>
    {#if badge}
      <Pill {...badge} />
    {:else if file.by === "unsure"}
      <span title={file.evidence}><Pill text="Not sure" tone="plain" /></span>
    {/if}
    {#if agent && isThere(file)}<Open {agent} reference={file.path} />{/if}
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
    {:else if onredo && file.undo === "undone"}
      <button
        {@attach meant}
        class="button small quiet"
        aria-label="Put it back: {name}"
        onclick={onredo}
      >
        Put it back
      </button>
    {/if}
  </div>
  {#if note}<p class="note muted small">{plainly(note, namesIn(city))}</p>{/if}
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
