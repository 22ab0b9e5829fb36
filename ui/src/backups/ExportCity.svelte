<script lang="ts">
  import type { ExportedCity } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Choices from "../kit/Choices.svelte";
  import PathPicker from "../kit/PathPicker.svelte";
  import type { Option } from "../kit/words";

  type Sort = "backup" | "template";
  const SORTS: Option<Sort>[] = [
    {
      value: "backup",
      label: "The whole city",
      hint: "With every decision and conversation. For you: to keep, or to move to another computer.",
    },
    {
      value: "template",
      label: "Only the team",
      hint: "Its agents, roles, skills and instructions, with no history or keys. For sharing.",
    },
  ];

  const city = getCity();
  let sort = $state<Sort>("backup");
  let saved = $state.raw<ExportedCity>();

  async function save(to: string) {
    saved = undefined;
    // The slash says that it is a folder, so one that is not there is not taken for a file's name.
    saved = await city.call("cities.export", { to: `${to}/`, template: sort === "template" });
  }
</script>

<section class="card stack" aria-label="Export">
  <div class="stack tight">
    <h2>Export</h2>
    <p class="muted small">
      Save the city as one file. The folders that you gave its agents are not in it.
    </p>
  </div>
  <Choices
    legend="What to export"
    hideLegend
    options={SORTS}
    chosen={sort}
    onchoose={(chosen) => (sort = chosen)}
  />
  <PathPicker
    dialogs={[["folders", "Save in a folder…"]]}
    typing={{ label: "Folder to save in", placeholder: "Or paste its path", action: "Save here" }}
    onpick={save}
  />
  {#if saved}
    <div class="stack tight" role="status">
      <p class="typed">Saved as <strong>{saved.path}</strong></p>
      {#each saved.leftOut as sentence (sentence)}<p class="muted small">{sentence}</p>{/each}
    </div>
  {/if}
</section>
