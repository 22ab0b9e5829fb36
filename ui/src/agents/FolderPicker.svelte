<script lang="ts">
  import type { MountKind } from "../bus/protocol.generated";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";

  type Props = { onpick: (path: string, kind: MountKind) => unknown; typed?: string };
  let { onpick, typed = $bindable("") }: Props = $props();

  const { choose } = host;
  const picking = new Attempt();

  function pick(paths: Promise<string[]>, kind: MountKind) {
    return picking.run(async () => {
      for (const path of await paths) await onpick(path, kind);
    });
  }

  function addTyped(event: Event) {
    event.preventDefault();
    if (!typed.trim()) return;
    void picking.run(async () => {
      await onpick(typed.trim(), "folder");
      typed = "";
    });
  }
</script>

<fieldset class="row wrap" disabled={picking.busy}>
  {#if choose}
    <button type="button" class="button" onclick={() => pick(choose("folders"), "folder")}>
      Choose a folder…
    </button>
    <button type="button" class="button" onclick={() => pick(choose("files"), "file")}>
      Choose a file…
    </button>
  {:else}
    <input
      class="input"
      aria-label="Path of a folder or file"
      placeholder="~/Documents/Handbook"
      bind:value={typed}
      onkeydown={(event) => event.key === "Enter" && !event.isComposing && addTyped(event)}
    />
    <button type="button" class="button" onclick={addTyped}>Add this path</button>
  {/if}
</fieldset>
<Problem error={picking.error} />

<style>
  fieldset {
    justify-content: center;
    padding: clamp(14px, 5%, 32px);
    border: 1.5px dashed var(--edge);
    border-radius: var(--radius);
  }

  input {
    flex: 1 1 180px;
  }
</style>
