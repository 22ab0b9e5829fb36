<script lang="ts">
  import type { City } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { host } from "../host";
  import Backups from "../backups/Backups.svelte";
  import ImportCity from "../backups/ImportCity.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import CityIcon from "../shortcuts/CityIcon.svelte";
  import { href } from "../route";
  import Archived from "./Archived.svelte";

  const { cities }: { cities: City[] } = $props();
  const city = getCity();
  const opening = new Attempt();

  const severalOwners = $derived(new Set(cities.map(({ owner }) => owner)).size > 1);

  const domainName = (domain: string) =>
    city.catalogue.domains.find(({ id }) => id === domain)?.name ?? "Its own line of work";
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="row">
      <div class="stack tight grow">
        <h1>All cities</h1>
        <p class="muted">Each has its own agents, decisions and budget.</p>
      </div>
      <ImportCity />
      <a class="button primary" href={city.href("new-city")}>New city</a>
    </header>
    <Problem error={opening.error} />
    <ul class="plain stack" aria-label="Your cities">
      {#each cities as { id, name, owner, domain, demo, writable } (id)}
        <li class="card row">
          <CityIcon city={id} size={32} />
          <div class="grow">
            <p class="label clip">{name}</p>
            <p class="muted small">{domainName(domain)}{severalOwners ? ` · ${owner}` : ""}</p>
          </div>
          {#if demo}<span class="pill">Demo</span>{/if}
          {#if !writable}<span class="pill warn">Read-only</span>{/if}
          <a
            class="button quiet"
            aria-label="Settings of {name}"
            href={href({ city: id, view: "city" })}
          >
            Settings
          </a>
          <button
            class="button quiet"
            aria-label="Open in its own {host.ownPlace}: {name}"
            onclick={() => opening.run(() => host.openCity(id))}
          >
            Open in its own {host.ownPlace}
          </button>
          <a class="button" aria-label="Open {name}" href={href({ city: id, view: "hall" })}>
            Open
          </a>
        </li>
      {/each}
    </ul>
    <Archived />
    <Backups />
  </div>
</div>
