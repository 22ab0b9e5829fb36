<script lang="ts">
  import FileSearch from "@lucide/svelte/icons/file-search";
  import { untrack } from "svelte";
  import type { IndexProgress, Slug } from "../bus/protocol.generated";
  import { folderName } from "../city/agents";
  import { getCity } from "../city/city";
  import { shownPath } from "../city/paths";
  import Meter from "../kit/Meter.svelte";
  import { plainly } from "../kit/plainly";
  import Problem from "../kit/Problem.svelte";
  import { capitalised } from "../kit/words";
  import { Live } from "../live/live.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import ModelsOffer from "../machine/ModelsOffer.svelte";
  import Later from "./Later.svelte";
  import { isAtWork, leftOut, standing } from "./words";

  const BETWEEN_LOOKS_MS = 700;

  const { agent }: { agent: Slug } = $props();
  const city = getCity();
  const live = new Live(() => city.call("documents.status", { agent }));

  const folders = $derived(JSON.stringify([agent, city.agent(agent)?.mounts]));
  const isThere = ({ mount }: IndexProgress) =>
    !city.agent(agent)?.mounts.some(({ name, missing }) => name === mount && missing);
  const isAttachments = (mount: string) =>
    /^attached(?:-\d+)?$/.test(mount) &&
    !city.agent(agent)?.mounts.some(({ name }) => name === mount);
  const nameOf = (mount: string) =>
    isAttachments(mount) ? "Attached files" : folderName(city.agent(agent), mount);
  const { models } = getMachine();
  const modelsThere = $derived(JSON.stringify([models.status?.scans, models.status?.meanings]));
  $effect(() => {
    if (folders && modelsThere) untrack(() => live.value && live.refresh());
  });
  $effect(() => {
    if (!live.value?.some(isAtWork)) return;
    const timer = setTimeout(live.refresh, BETWEEN_LOOKS_MS);
    return () => clearTimeout(timer);
  });
</script>

{#each live.value?.filter(isThere) ?? [] as progress (progress.mount)}
  {const { mount, files, waiting, examples, problem } = $derived(progress)}
  {const text = $derived(standing({ ...progress, mount: nameOf(mount) }))}
  <div class="index small muted">
    <FileSearch size={16} />
    <div class="stack tight grow">
      {#if waiting > 0 && !problem}
        <Meter label="Reading {nameOf(mount)}" {text} share={1 - waiting / files} />
      {:else}
        <p>{text}</p>
      {/if}
      <Later {progress} />
      {#if problem}<p>Not all of it can be searched: {plainly(problem)}.</p>{/if}
      {#if examples.length > 0}
        <details>
          <summary>{leftOut(progress)}</summary>
          <ul class="plain stack">
            {#each examples as { path, unread } (path)}
              <li>
                <span class="label">{shownPath(city, path, agent)}</span><br />{capitalised(
                  plainly(unread ?? ""),
                )}.
              </li>
            {/each}
          </ul>
        </details>
      {/if}
    </div>
  </div>
{/each}
{#if live.value?.some(({ files }) => files > 0)}<ModelsOffer />{/if}
<Problem error={live.error} retry={live.refresh} />

<style>
  .index {
    display: flex;
    gap: 8px;
  }

  ul {
    margin-top: 8px;
  }

  .label {
    color: var(--ink);
    font-size: inherit;
  }
</style>
