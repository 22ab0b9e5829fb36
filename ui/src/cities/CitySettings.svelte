<script lang="ts">
  import { getCity } from "../city/city";
  import IconSettings from "../shortcuts/IconSettings.svelte";
  import Shortcuts from "../shortcuts/Shortcuts.svelte";
  import Repositories from "../worktrees/Repositories.svelte";
  import Arrival from "../backups/Arrival.svelte";
  import Backups from "../backups/Backups.svelte";
  import ExportCity from "../backups/ExportCity.svelte";
  import ResetCity from "../backups/ResetCity.svelte";
  import Setbacks from "../backups/Setbacks.svelte";
  import ArchiveCity from "./ArchiveCity.svelte";
  import Identity from "./Identity.svelte";
  import Privacy from "./Privacy.svelte";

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
    {#if !demo}<Privacy />{/if}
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
