<script lang="ts">
  import { onMount, untrack } from "svelte";
  import AddAgent from "../agents/AddAgent.svelte";
  import AgentPage from "../agents/AgentPage.svelte";
  import type { City } from "../bus/protocol.generated";
  import Cities from "../cities/Cities.svelte";
  import CitySettings from "../cities/CitySettings.svelte";
  import CommitteePage from "../committee/CommitteePage.svelte";
  import Decisions from "../committee/Decisions.svelte";
  import NewCommittee from "../committee/NewCommittee.svelte";
  import Hall from "../hall/Hall.svelte";
  import { withOwn } from "../knowledge/guides";
  import Knowledge from "../knowledge/Knowledge.svelte";
  import Settings from "../machine/Settings.svelte";
  import NeedsYou from "../needs/NeedsYou.svelte";
  import Tasks from "../tasks/Tasks.svelte";
  import Records from "../routing/Records.svelte";
  import Lessons from "../lessons/Lessons.svelte";
  import Reservations from "../reservations/Reservations.svelte";
  import Chronicle from "../ledger/Chronicle.svelte";
  import Motions from "../motions/Motions.svelte";
  import Handoffs from "../handoffs/Handoffs.svelte";
  import Constitution from "../amendments/Constitution.svelte";
  import Routines from "../routines/Routines.svelte";
  import Roads from "../roads/Roads.svelte";
  import { here } from "../route";
  import Usage from "../usage/Usage.svelte";
  import { OpenCity, setCity, type Known } from "./city";
  import DemoBanner from "./DemoBanner.svelte";
  import Notices from "./Notices.svelte";
  import Sidebar from "./Sidebar.svelte";

  const { cities, ...known }: Known & { cities: City[] } = $props();

  const city: OpenCity = setCity(
    new OpenCity({
      get overview() {
        return known.overview;
      },
      get machine() {
        return known.machine;
      },
      get catalogue() {
        return catalogue;
      },
    }),
  );
  const { view, id } = $derived(here());
  const { name, colour, demo } = $derived(city.overview.city);

  // Listing the guides reads every file, so only their own screen follows each change.
  const guides = city.live(
    () => city.call("knowledge.list", {}),
    ({ type }) => type === "citiesChanged" || (type === "cityChanged" && view === "knowledge"),
  );
  const domain = $derived(known.overview.city.domain);
  const catalogue = $derived(withOwn(known.catalogue, guides.value ?? [], domain));

  $effect(() => {
    if (["knowledge", "city", "agent", "new-agent"].includes(view)) untrack(guides.refresh);
  });

  // The owner hears of a missing cage before any agent has run without one.
  onMount(() => {
    if (!city.cage) void known.machine.checkCage();
  });

  // Menus and dialogs are drawn outside this component, so the colour goes on the document.
  $effect(() => {
    const { style } = document.documentElement;
    style.setProperty("--city", colour);
    return () => style.removeProperty("--city");
  });
</script>

<svelte:head><title>{name} · City Hall</title></svelte:head>

<div class="city">
  <Sidebar {cities} />
  <main>
    {#if demo}<DemoBanner />{/if}
    <Notices />
    {#key view === "knowledge" || id}
      {#if view === "committee" && id}
        <CommitteePage {id} />
      {:else if view === "agent" && id}
        <AgentPage slug={id} />
      {:else if view === "new-agent"}
        <AddAgent />
      {:else if view === "decisions"}
        <Decisions />
      {:else if view === "new-committee"}
        <NewCommittee />
      {:else if view === "needs-you"}
        <NeedsYou />
      {:else if view === "tasks"}
        <Tasks {id} />
      {:else if view === "records"}
        <Records {id} />
      {:else if view === "lessons"}
        <Lessons {id} />
      {:else if view === "reservations"}
        <Reservations {id} />
      {:else if view === "chronicle"}
        <Chronicle />
      {:else if view === "motions"}
        <Motions {id} />
      {:else if view === "handoffs"}
        <Handoffs {id} />
      {:else if view === "constitution"}
        <Constitution {id} />
      {:else if view === "routines"}
        <Routines {id} />
      {:else if view === "roads"}
        <Roads {id} />
      {:else if view === "knowledge"}
        <Knowledge address={id} {guides} />
      {:else if view === "city"}
        <CitySettings />
      {:else if view === "cities"}
        <Cities {cities} />
      {:else if view === "usage"}
        <Usage />
      {:else if view === "settings"}
        <Settings />
      {:else}
        <Hall />
      {/if}
    {/key}
  </main>
</div>

<style>
  .city {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(216px, 16vw, 232px) 1fr;
    flex: 1;
    min-height: 0;
  }

  main {
    display: flex;
    flex-direction: column;
  }
</style>
