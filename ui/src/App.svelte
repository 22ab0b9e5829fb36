<script lang="ts">
  import CityFrame from "./frame/CityFrame.svelte";
  import Splash from "./frame/Splash.svelte";
  import { host } from "./host";
  import OnDemand from "./kit/OnDemand.svelte";
  import Problem from "./kit/Problem.svelte";
  import { inOneLine } from "./kit/told";
  import { bus, connection } from "./live/core.svelte";
  import { Live } from "./live/live.svelte";
  import { Machine, setMachine } from "./machine/machine.svelte";
  import { followInbox } from "./needs/inbox";
  import { here } from "./route";

  const LAST_CITY = "last-city";
  const SPLASH_AFTER_MS = 400;

  const cities = new Live((ask) => ask("cities.list", { demos: true }));
  const catalogue = new Live(() => bus.call("catalogue", {}));
  const runtimes = setMachine(new Machine()).listing;
  followInbox();

  // A splash that is gone in a blink would only cost the first screen a layout and a frame.
  let isSlow = $state(false);
  setTimeout(() => (isSlow = true), SPLASH_AFTER_MS);

  // Read once, since another window writes its own city there.
  let lastCity = $state(localStorage.getItem(LAST_CITY));

  const link = $derived(connection.link);
  const place = $derived(here());
  const own = $derived(cities.value?.filter((city) => !city.demo) ?? []);
  const cityId = $derived(place.city ?? (own.find(({ id }) => id === lastCity) ?? own[0])?.id);
  // Finding the runtimes runs the owner's login shell, which can take seconds.
  const isAtHall = $derived(cityId && place.view === "hall" && !runtimes.error);
  const unread = $derived([cities, catalogue, runtimes].find((live) => live.error));

  $effect(() => {
    if (!cityId || !own.some(({ id }) => id === cityId)) return;
    lastCity = cityId;
    localStorage.setItem(LAST_CITY, cityId);
  });

  $effect(() => {
    if (!cities.value) return;
    const held = cities.value.find(({ id }) => id === cityId && place.view !== "new-city");
    void host.holdCity?.(held);
  });
</script>

{#if link.state === "shut"}
  <Splash><Problem error={link.error} /></Splash>
{:else if cities.value && catalogue.value && (runtimes.value || isAtHall)}
  {#if link.state === "lost"}
    <p class="banner warn" role="status">
      <span>
        <strong>Reconnecting…</strong>
        {link.error ? inOneLine(link.error) : host.whileAway}
      </span>
    </p>
  {/if}
  {#if cityId && place.view !== "new-city"}
    {#key cityId}
      <CityFrame id={cityId} cities={cities.value} catalogue={catalogue.value} />
    {/key}
  {:else if place.view === "help"}
    <OnDemand load={() => import("./help/Help.svelte")}>
      {#snippet children(Help)}<main>
          {#key place.id}<Help id={place.id} />{/key}
        </main>{/snippet}
    </OnDemand>
  {:else}
    {const known = $derived(catalogue.value)}
    <OnDemand load={() => import("./welcome/Welcome.svelte")}>
      {#snippet children(Welcome)}
        <Welcome catalogue={known} cameFrom={cityId} />
      {/snippet}
    </OnDemand>
  {/if}
{:else if isSlow}
  <Splash>
    {#if link.state === "lost" && link.error}
      <Problem error={link.error} />
      <p class="muted" role="status">Trying again…</p>
    {:else if unread}
      <Problem error={unread.error} retry={unread.refresh} />
    {:else}
      <p class="muted" role="status">Opening City Hall…</p>
    {/if}
  </Splash>
{/if}

<style>
  main {
    display: flex;
    flex: 1;
    min-height: 0;
  }
</style>
