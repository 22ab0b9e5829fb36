<script lang="ts">
  import PathPicker from "../kit/PathPicker.svelte";

  type Props = { onpick: (path: string) => unknown; typed?: string };
  let { onpick, typed = $bindable("") }: Props = $props();
</script>

<PathPicker
  dialogs={[
    ["folders", "Choose a folder…"],
    ["files", "Choose a file…"],
  ]}
  typing={{
    label: "Path of a folder or file",
    placeholder: "Or paste its path",
    action: "Add this path",
  }}
  drop="Drop folders here"
  {onpick}
  bind:typed
/>
