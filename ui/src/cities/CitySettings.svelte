<script lang="ts">
  import { getCity } from "../city/city";
  import IconSettings from "../door/IconSettings.svelte";
  import Shortcuts from "../door/Shortcuts.svelte";
  import Repositories from "../worktrees/Repositories.svelte";
  import Arrival from "../keeping/Arrival.svelte";
  import Backups from "../keeping/Backups.svelte";
  import ExportCity from "../keeping/ExportCity.svelte";
  import ResetCity from "../keeping/ResetCity.svelte";
  import Setbacks from "../keeping/Setbacks.svelte";
  import ArchiveCity from "./ArchiveCity.svelte";
  import Identity from "./Identity.svelte";

  const city = getCity();

  const { name, demo, writable } = $derived(city.overview.city);
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack tight">
      <h1>City settings</h1>
      <p class="muted">These hold for {name} alone.</p>
    </header>
    <Setbacks />
    <Arrival />
    <Identity />
    <IconSettings />
    <Shortcuts />
    <Repositories />
    {#if !demo}
      <ExportCity />
      <Backups city={city.id} />
      {#if writable}<ResetCity />{/if}
    {/if}
    <ArchiveCity />
  </div>
</div>
