<script lang="ts">
  import { onMount } from "svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Chooser from "../kit/Chooser.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "./machine.svelte";
  import ModelsDownload from "./ModelsDownload.svelte";

  const USES = [
    ["scans", "Read scans and photos", "Their words are recognised, and can be searched."],
    ["meanings", "Search by meaning", "“Can I keep a dog?” finds “pets”, in fifty languages."],
  ] as const;

  const { models } = getMachine();
  const choosing = new Attempt();
  onMount(models.live.refresh);

  const choose = (asked: Promise<string[]>) =>
    choosing.run(async () => {
      const [folder] = await asked;
      if (folder) await models.choose(folder);
    });
</script>

{#snippet chooser()}
  <Chooser wanted="folders" label="Take them from a folder…" quiet onchoose={choose} />
{/snippet}

{#if models.status}
  {const status = $derived(models.status)}
  <div class="card stack">
    <ul class="plain stack">
      {#each USES as [model, name, use] (model)}
        <li class="row">
          <div class="grow">
            <h3>{name}</h3>
            <p class="muted small">{use}</p>
          </div>
          <Pill
            text={status[model] ? "Ready" : "Not downloaded"}
            tone={status[model] ? "good" : "plain"}
          />
        </li>
      {/each}
    </ul>
    {#if models.downloadable}
      <ModelsDownload>{@render chooser()}</ModelsDownload>
      <p class="muted small">They come from {status.host}. Nothing of yours is sent there.</p>
    {:else}
      <div class="row wrap">
        {#if status.source === "own"}
          <p class="muted small grow">They were downloaded, and need no internet.</p>
          <button class="button small" onclick={() => models.run("models.remove")}>
            Delete the models
          </button>
        {:else}
          <p class="muted small grow typed">
            They are taken from {status.folder}{status.source === "variable"
              ? ", which AGENTS_CITY_MODELS names"
              : ""}.
          </p>
        {/if}
        {#if status.source === "chosen"}
          <button class="button small" onclick={() => choosing.run(() => models.choose(null))}>
            Stop using this folder
          </button>
        {/if}
      </div>
      <Problem error={models.problem} />
    {/if}
    <Problem error={choosing.error} />
  </div>
{/if}
<Problem error={models.live.error} retry={models.live.refresh} />
