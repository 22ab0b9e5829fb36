<script lang="ts">
  import { getCity } from "../city/city";
  import Tabs from "../kit/Tabs.svelte";
  import { here } from "../route";
  import CitySettings from "./CitySettings.svelte";
  import ComputerSettings from "./ComputerSettings.svelte";

  const city = getCity();

  const isCity = $derived(here().view === "city");
  const tabs = $derived([
    { label: "This computer", href: city.href("settings"), current: !isCity },
    { label: "This city", href: city.href("city"), current: isCity },
  ]);
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack">
      <h1>Settings</h1>
      <Tabs name="Settings" {tabs} />
      <p class="muted small">
        These hold for {isCity ? `${city.overview.city.name} alone` : "all your cities"}.
      </p>
    </header>
    {#if isCity}<CitySettings />{:else}<ComputerSettings />{/if}
  </div>
</div>
