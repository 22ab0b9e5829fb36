<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import FileIcon from "@lucide/svelte/icons/file";
  import FolderIcon from "@lucide/svelte/icons/folder";
  import { onMount } from "svelte";
  import type { BusError, FolderView } from "../bus/protocol.generated";
  import { asBusError } from "../bus/refusal";
  import type { Wanted } from "../host";
  import { bus } from "../live/core.svelte";
  import Busy from "./Busy.svelte";
  import { meant } from "./meant";
  import Problem from "./Problem.svelte";

  const { wanted, onchoose }: { wanted: Wanted; onchoose: (path: string) => void } = $props();

  let view = $state.raw<FolderView>();
  let error = $state.raw<BusError>();
  let opening = $state(false);
  let hidden = $state(false);
  let typed = $state("");
  let list = $state<HTMLElement>();
  let asked = 0;

  const here = $derived(view?.trail.at(-1));
  const files = $derived(
    view?.files.filter(({ name }) => wanted !== "zips" || /\.zip$/i.test(name)) ?? [],
  );

  // A slow disk must not keep the owner from going elsewhere, so the last wish wins.
  async function open(path?: string) {
    const wish = ++asked;
    opening = true;
    const [outcome] = await Promise.allSettled([bus.call("folders.browse", { path, hidden })]);
    if (wish !== asked) return;
    opening = false;
    error = outcome.status === "rejected" ? asBusError(outcome.reason) : undefined;
    if (outcome.status === "rejected") return;
    view = outcome.value;
    typed = "";
    list?.scrollTo(0, 0);
    list?.focus();
  }

  function openTyped(event: SubmitEvent) {
    event.preventDefault();
    void open(typed.trim());
  }

  // People open a folder with a double click, whose second half would fall on what is inside it.
  const dropSecondClick = (click: MouseEvent) => click.detail > 1 && click.stopPropagation();

  onMount(open);
</script>

<div class="browser" onclickcapture={dropSecondClick}>
  <nav aria-label="Places">
    {#each view?.places ?? [] as { name, path }, index (index)}
      <button
        class="clip"
        title={path}
        aria-current={path === here?.path}
        onclick={() => open(path)}
      >
        {name}
      </button>
    {/each}
  </nav>
  <div class="folder">
    <nav class="row wrap trail" aria-label="Where you are">
      {#each view?.trail ?? [] as { name, path }, index (path)}
        {#if index > 0}<ChevronRight size={14} />{/if}
        <button class="clip" aria-current={path === here?.path} onclick={() => open(path)}>
          {name}
        </button>
      {/each}
      {#if opening}<Busy text="Opening…" />{/if}
    </nav>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
    <section class="scroll" aria-label="In {here?.name}" tabindex="0" bind:this={list}>
      {#each view?.folders ?? [] as { name, path } (path)}
        <button class="row" onclick={() => open(path)}>
          <FolderIcon size={17} color="var(--warn)" />
          <span class="grow clip">{name}</span>
          <ChevronRight size={15} color="var(--muted)" />
        </button>
      {/each}
      {#each files as { name, path } (path)}
        <button class="row" disabled={wanted === "folders"} onclick={() => onchoose(path)}>
          <FileIcon size={17} color="var(--muted)" /> <span class="clip">{name}</span>
        </button>
      {/each}
      {#if view && !view.complete}
        <p class="muted small">There is more here than can be listed. Type a path to reach it.</p>
      {:else if view?.folders.length === 0 && files.length === 0}
        <p class="muted small">There is nothing to show here.</p>
      {/if}
    </section>
  </div>
</div>
<Problem {error} />
<div class="row wrap">
  <form class="grow" onsubmit={openTyped}>
    <input
      class="input"
      aria-label="Go to a path"
      placeholder="Go to a path"
      required
      bind:value={typed}
    />
  </form>
  <label class="row small">
    <input type="checkbox" bind:checked={hidden} onchange={() => open(here?.path)} /> Show hidden
  </label>
  {#if wanted === "folders" && here}
    <button
      {@attach meant}
      class="button primary choose"
      disabled={opening}
      onclick={() => onchoose(here.path)}
    >
      <span class="clip">Choose “{here.name}”</span>
    </button>
  {/if}
</div>

<style>
  .browser {
    display: grid;
    grid-template: minmax(0, 1fr) / 180px 1fr;
    gap: 16px;
    height: min(400px, 52vh);
  }

  .browser button {
    padding: 6px 10px;
    border-radius: 8px;
    outline-offset: -2px;
  }

  .browser button:enabled:hover {
    background: var(--sunk);
  }

  button:disabled {
    cursor: default;
  }

  section button:disabled {
    color: var(--muted);
  }

  .browser > nav {
    overflow-y: auto;
  }

  .browser > nav button {
    display: block;
    width: 100%;
  }

  [aria-current="true"] {
    font-weight: 650;
  }

  .browser > nav [aria-current="true"] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .folder {
    display: flex;
    flex-direction: column;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .trail {
    gap: 0;
    padding: 4px 6px;
    border-bottom: 1px solid var(--line);
  }

  section {
    padding: 6px;
    border-radius: 0 0 var(--radius) var(--radius);
    outline-offset: -2px;
  }

  section button {
    width: 100%;
  }

  section p {
    padding: 10px;
  }

  label {
    gap: 6px;
  }

  .choose {
    max-width: 45%;
  }
</style>
