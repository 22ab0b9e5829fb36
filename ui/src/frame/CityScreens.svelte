<script lang="ts">
  import { onMount } from "svelte";
  import type { City } from "../bus/protocol.generated";
  import { OpenCity, setCity, type Known } from "../city/city";
  import Hall from "../hall/Hall.svelte";
  import OnDemand from "../kit/OnDemand.svelte";
  import { withOwn } from "../knowledge/guides";
  import { here } from "../route";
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

  const guides = city.live((ask) => ask("knowledge.list", {}));
  const domain = $derived(known.overview.city.domain);
  const catalogue = $derived(withOwn(known.catalogue, guides.value ?? [], domain));

  // The app opens at the Hall, and sooner for not reading the other screens until one is wanted.
  const loadOthers = () => import("./OtherScreens.svelte");

  // The owner hears of a missing cage before any agent has run without one.
  onMount(() => {
    if (!city.cage) void known.machine.checkCage();
  });

  let main: HTMLElement;
  // Were it always able to take the focus, a click would keep the keys from scrolling what is in it.
  function skipSidebar() {
    main.tabIndex = -1;
    main.focus();
    main.addEventListener("blur", () => main.removeAttribute("tabindex"), { once: true });
  }

  // Menus and dialogs are drawn outside this component, so the colour goes on the document.
  $effect(() => {
    const { style } = document.documentElement;
    style.setProperty("--city", colour);
    return () => style.removeProperty("--city");
  });
</script>

<svelte:head><title>{name} · City Hall</title></svelte:head>

<div class="city">
  <button class="button skip" onclick={skipSidebar}>Skip the sidebar</button>
  <Sidebar {cities} />
  <main bind:this={main}>
    {#if demo}
      <OnDemand load={() => import("../demo/DemoBanner.svelte")}>
        {#snippet children(DemoBanner)}<DemoBanner />{/snippet}
      </OnDemand>
    {/if}
    <Notices />
    {#if view === "hall" || (!id && (view === "committee" || view === "agent"))}
      <Hall />
    {:else}
      <OnDemand load={loadOthers}>
        {#snippet children(OtherScreens)}
          <OtherScreens {cities} {guides} />
        {/snippet}
      </OnDemand>
    {/if}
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
    outline: none;
  }

  .skip {
    position: fixed;
    z-index: 1;
    inset: 8px auto auto 8px;
  }

  .skip:not(:focus) {
    translate: 0 -100px;
  }
</style>
