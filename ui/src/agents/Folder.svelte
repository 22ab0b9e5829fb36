<script lang="ts">
  import FolderIcon from "@lucide/svelte/icons/folder";
  import FileIcon from "@lucide/svelte/icons/file";
  import FolderGit from "@lucide/svelte/icons/folder-git-2";
  import X from "@lucide/svelte/icons/x";
  import type { Access, MountKind } from "../bus/protocol.generated";
  import { fileName } from "./words";

  type Props = {
    path: string;
    access: Access;
    kind?: MountKind;
    missing?: boolean;
    onremove: () => void;
  };
  let { path, access = $bindable(), kind = "folder", missing = false, onremove }: Props = $props();

  const ICONS = { folder: FolderIcon, file: FileIcon, repository: FolderGit, worktree: FolderGit };
  const Icon = $derived(ICONS[kind]);
  const name = $derived(fileName(path));
</script>

<li class={["card row wrap", { warn: missing }]} aria-label={name}>
  <div class="row what">
    <span class="icon"><Icon size={18} /></span>
    <div>
      <p class="label clip">{name}</p>
      <p class="muted small clip" title={path}>{path}</p>
    </div>
  </div>
  <div class="row">
    <select class="input" aria-label="Access to {name}" bind:value={access}>
      <option value="read">Can read</option>
      <option value="write">Can change</option>
    </select>
    <button
      type="button"
      class="button quiet"
      aria-label="Remove {name}"
      title="Take it away from this agent. Nothing is deleted."
      onclick={onremove}
    >
      <X size={17} />
    </button>
  </div>
  {#if missing}
    <p class="small missing">
      <strong>Missing.</strong> It was moved or deleted, or its drive is not connected.
    </p>
  {/if}
</li>

<style>
  li {
    padding: 12px;
  }

  .what {
    flex: 1 1 150px;
  }

  .icon {
    display: grid;
    flex: none;
    padding: 9px;
    border-radius: 10px;
    background: var(--warn-soft);
    color: var(--warn);
  }

  select {
    padding-block: 5.5px;
    font-size: 13.5px;
  }

  .missing {
    width: 100%;
  }
</style>
