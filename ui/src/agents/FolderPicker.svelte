<script lang="ts">
  import type { MountKind } from "../bus/protocol.generated";
  import PathPicker from "../kit/PathPicker.svelte";

  type Props = { onpick: (path: string, kind: MountKind) => unknown; typed?: string };
  let { onpick, typed = $bindable("") }: Props = $props();
</script>

<PathPicker
  dialogs={[
    ["folders", "Choose a folder…"],
    ["files", "Choose a file…"],
  ]}
  typing={{
    label: "Path of a folder or file",
    placeholder: "~/Documents/Handbook",
    action: "Add this path",
  }}
  onpick={(path, wanted) => onpick(path, wanted === "files" ? "file" : "folder")}
  bind:typed
/>
