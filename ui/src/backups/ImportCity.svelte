<!-- A button, and the dialog in which an exported file becomes a city. -->
<script lang="ts">
  import type { ImportPreview } from "../bus/protocol.generated";
  import Modal from "../kit/Modal.svelte";
  import PathPicker from "../kit/PathPicker.svelte";
  import { bus } from "../live/core.svelte";
  import ImportForm from "./ImportForm.svelte";

  let open = $state(false);
  let chosen = $state.raw<{ file: string; preview: ImportPreview }>();

  async function look(file: string) {
    chosen = { file, preview: await bus.call("cities.preview", { file }) };
  }
</script>

<button class="button" onclick={() => (open = true)}>Import a city…</button>

<Modal bind:open title="Import a city" wide={!!chosen}>
  {#if chosen}
    {#key chosen}<ImportForm {...chosen} onback={() => (chosen = undefined)} />{/key}
  {:else}
    <section class="stack" aria-label="The file">
      <p>Choose a file that City Hall exported: a whole city, or a team that someone has shared.</p>
      <PathPicker
        dialogs={[["zips", "Choose the file…"]]}
        typing={{ label: "Path of the file", placeholder: "Or paste its path", action: "Open it" }}
        drop="Drop the file here"
        onpick={look}
      />
    </section>
  {/if}
</Modal>
