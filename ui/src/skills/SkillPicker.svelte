<script lang="ts">
  import PathPicker from "../kit/PathPicker.svelte";

  type Props = { onpick: (path: string) => unknown; typed?: string };
  let { onpick, typed = $bindable("") }: Props = $props();
</script>

<PathPicker
  dialogs={[
    ["folders", "Choose a skill’s folder…"],
    ["zips", "Choose a zip…"],
  ]}
  typing={{
    label: "Path of a skill’s folder or zip",
    placeholder: "Or paste its path",
    action: "Add this skill",
  }}
  drop="Drop a skill here"
  {onpick}
  bind:typed
/>
