<script lang="ts">
  import { untrack } from "svelte";
  import type { Catalogue, City, Overview } from "../bus/protocol.generated";
  import { readHallAhead } from "../hall/first-readings";
  import OnDemand from "../kit/OnDemand.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import { href } from "../route";
  import CityScreens from "./CityScreens.svelte";
  import Splash from "./Splash.svelte";

  type Props = { id: string; cities: City[]; catalogue: Catalogue };
  const { id, cities, catalogue }: Props = $props();
  const machine = getMachine();

  readHallAhead(untrack(() => id));

  // The address may call the city by its name, which events do not.
  const overview: Live<Overview> = new Live(
    (ask) => ask("city.status", {}, id),
    (event, city) =>
      event.type === "citiesChanged" ||
      (event.type === "cityChanged" && city === overview.value?.city.id),
  );

  $effect(() => {
    if (machine.cage) overview.refresh();
  });
</script>

{#if overview.error}
  <Splash>
    {#if overview.error.code === "not_found"}
      <h1>This city is not among your open ones</h1>
      <p class="muted">It was archived, or its folder was moved or deleted.</p>
      <OnDemand load={() => import("../cities/Archived.svelte")}>
        {#snippet children(Archived)}<Archived />{/snippet}
      </OnDemand>
    {:else}
      <Problem error={overview.error} retry={overview.refresh} />
    {/if}
    <div class="row wrap">
      {#each cities.filter((city) => city.id !== id) as city (city.id)}
        <a class="button" href={href({ city: city.id, view: "hall" })}>Open {city.name}</a>
      {/each}
      <a class="button" href={href({ view: "new-city" })}>New city</a>
    </div>
  </Splash>
{:else if overview.value}
  <CityScreens overview={overview.value} {cities} {catalogue} {machine} />
{/if}
