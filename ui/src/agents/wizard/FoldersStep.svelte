<script lang="ts">
  import Folder from "../Folder.svelte";
  import FolderPicker from "../FolderPicker.svelte";
  import type { NewAgent } from "./new-agent.svelte";

  const { agent }: { agent: NewAgent } = $props();
  const { answers } = $derived(agent);
</script>

{#if answers.folders.length > 0}
  <ul class="plain stack" aria-label="Folders">
    {#each answers.folders as folder, index (folder.path)}
      <Folder
        path={folder.path}
        among={answers.folders.map(({ path }) => path)}
        kind={folder.kind}
        protection={agent.protectionOf(folder)}
        bind:access={folder.access}
        onfound={(path) => agent.addFolder(path, folder)}
        onremove={() => answers.folders.splice(index, 1)}
      />
    {/each}
  </ul>
{/if}
<FolderPicker onpick={(path) => agent.addFolder(path)} bind:typed={answers.typedPath} />
