<script lang="ts">
  import RemovedAgents from "../agents/RemovedAgents.svelte";
  import Arrival from "../backups/Arrival.svelte";
  import Backups from "../backups/Backups.svelte";
  import ExportCity from "../backups/ExportCity.svelte";
  import ResetCity from "../backups/ResetCity.svelte";
  import Setbacks from "../backups/Setbacks.svelte";
  import ArchiveCity from "../cities/ArchiveCity.svelte";
  import Identity from "../cities/Identity.svelte";
  import Privacy from "../cities/Privacy.svelte";
  import { getCity } from "../city/city";
  import IconSettings from "../shortcuts/IconSettings.svelte";
  import Shortcuts from "../shortcuts/Shortcuts.svelte";
  import Today from "../usage/Today.svelte";
  import Repositories from "../worktrees/Repositories.svelte";
  import Contents from "./Contents.svelte";
  import Section from "./Section.svelte";

  const city = getCity();

  const { demo, writable } = $derived(city.overview.city);
</script>

{#if !demo}<Contents ids={["limit", "privacy", "icon", "removed", "export", "ending"]} />{/if}
<Setbacks />
<Arrival />
<Section id="name"><Identity /></Section>
<Section id="limit"><Today /></Section>
{#if !demo}<Section id="privacy"><Privacy /></Section>{/if}
<Section id="icon"><IconSettings /><Shortcuts /></Section>
<Section id="code"><Repositories /></Section>
<Section id="removed" about="Read what they said, or bring one back."><RemovedAgents /></Section>
{#if !demo}
  <Section id="export"><ExportCity /><Backups city={city.id} /></Section>
  <Section id="ending">
    {#if writable}<ResetCity />{/if}
    <ArchiveCity />
  </Section>
{/if}
