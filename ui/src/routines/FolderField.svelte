<script lang="ts">
  import { getCity } from "../city/city";
  import { folderOf } from "../city/routines";
  import { Attempt } from "../kit/attempt.svelte";
  import Chooser from "../kit/Chooser.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import { fileName } from "../kit/words";
  import { foldersOf, isGiven, type Watched } from "./folder";

  let { watched = $bindable() }: { watched: Watched } = $props();
  const city = getCity();
  const choosing = new Attempt();

  const own = $derived(foldersOf(city, watched.agent).map(({ name }) => name));
  const folders = $derived([...new Set([...own, watched.folder])].filter(Boolean));
  const nameOf = (folder: string) =>
    own.includes(folder.split("/")[0] ?? "")
      ? folderOf(city, watched.agent, folder)
      : fileName(folder);
  const hint = $derived(
    watched.folder && !isGiven(city, watched)
      ? `${city.nameOf(watched.agent)} will be able to read this folder.`
      : undefined,
  );

  function chooseAgent(agent: string) {
    const wasOwn = !watched.folder || own.includes(watched.folder.split("/")[0] ?? "");
    watched = { agent, folder: wasOwn ? (foldersOf(city, agent)[0]?.name ?? "") : watched.folder };
  }

  async function choose(paths: Promise<string[]>) {
    const [typed] = await paths;
    if (!typed) return;
    const { path } = await city.call("folders.inspect", { path: typed, quick: true });
    watched = { ...watched, folder: path };
  }
</script>

<div class="columns">
  <Field label="Who reads the files">
    {#snippet children(control)}
      <select {...control} bind:value={() => watched.agent, chooseAgent}>
        {#each city.others as { slug, name } (slug)}<option value={slug}>{name}</option>{/each}
      </select>
    {/snippet}
  </Field>
  <Field name="folder" label="Folder" {hint}>
    {#snippet children(control)}
      <div class="row">
        {#if folders.length > 0}
          <select
            {...control}
            bind:value={() => watched.folder, (folder) => (watched = { ...watched, folder })}
          >
            {#each folders as folder (folder)}<option value={folder}>
                {nameOf(folder)}
              </option>{/each}
          </select>
        {/if}
        <Chooser
          wanted="folders"
          label="Choose a folder…"
          onchoose={(paths) => choosing.run(() => choose(paths))}
        />
      </div>
    {/snippet}
  </Field>
</div>
<Problem error={choosing.error} />
