<script lang="ts">
  import { getCity } from "../city/city";
  import IconSettings from "../door/IconSettings.svelte";
  import Shortcuts from "../door/Shortcuts.svelte";
  import ArchiveCity from "./ArchiveCity.svelte";
  import Identity from "./Identity.svelte";

  const city = getCity();
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack tight">
      <h1>City settings</h1>
      <p class="muted">These hold for {city.overview.city.name} alone.</p>
    </header>
    <Identity />
    <IconSettings />
    <Shortcuts />
    <ArchiveCity />
  </div>
</div>
