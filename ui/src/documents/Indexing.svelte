<script lang="ts">
  import FileSearch from "@lucide/svelte/icons/file-search";
  import { untrack } from "svelte";
  import type { Slug } from "../bus/protocol.generated";
  import { folderName } from "../city/agents";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import { capitalised } from "../kit/words";
  import { Live } from "../live/live.svelte";
  import { leftOut, standing } from "./words";

  const BETWEEN_LOOKS_MS = 700;

  const { agent }: { agent: Slug } = $props();
  const city = getCity();
  const live = new Live(() => city.call("documents.status", { agent }));

  const folders = $derived(JSON.stringify([agent, city.agent(agent)?.mounts]));
  $effect(() => {
    if (folders) untrack(() => live.value && live.refresh());
  });
  $effect(() => {
    if (live.value?.every(({ ready }) => ready) !== false) return;
    const timer = setTimeout(live.refresh, BETWEEN_LOOKS_MS);
    return () => clearTimeout(timer);
  });
</script>

{#each live.value ?? [] as progress (progress.mount)}
  {const { mount, files, waiting, examples, problem } = $derived(progress)}
  <div class="index small muted">
    <FileSearch size={16} />
    <div class="stack tight grow">
      <p>{standing({ ...progress, mount: folderName(city.agent(agent), mount) })}</p>
      {#if waiting > 0 && !problem}
        <progress max={files} value={files - waiting} aria-label="Reading {mount}"></progress>
      {/if}
      {#if problem}<p>Not all of it can be searched: {problem}.</p>{/if}
      {#if examples.length > 0}
        <details>
          <summary>{leftOut(progress)}</summary>
          <ul class="plain stack">
            {#each examples as { path, unread } (path)}
              <li><span class="label">{path}</span><br />{capitalised(unread ?? "")}.</li>
            {/each}
          </ul>
        </details>
      {/if}
    </div>
  </div>
{/each}
<Problem error={live.error} retry={live.refresh} />

<style>
  .index {
    display: flex;
    gap: 8px;
  }

  progress {
    width: 100%;
    accent-color: var(--accent);
  }

  ul {
    margin-top: 8px;
  }

  .label {
    color: var(--ink);
    font-size: inherit;
  }
</style>
