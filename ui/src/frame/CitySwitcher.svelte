<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import Archive from "@lucide/svelte/icons/archive";
  import Check from "@lucide/svelte/icons/check";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Play from "@lucide/svelte/icons/play";
  import Plus from "@lucide/svelte/icons/plus";
  import Settings from "@lucide/svelte/icons/settings";
  import type { City } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import CityIcon from "../shortcuts/CityIcon.svelte";
  import WindowIcon from "../shortcuts/WindowIcon.svelte";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Popup from "../kit/Popup.svelte";
  import Problem from "../kit/Problem.svelte";
  import { go } from "../route";
  import { watchDemo } from "../welcome/demo";

  const { cities }: { cities: City[] } = $props();
  const domainId = $props.id();
  const city = getCity();
  const starting = new Attempt();
  let open = $state(false);

  const { name, domain } = $derived(city.overview.city);
  const others = $derived(cities.filter(({ id }) => id !== city.id));
  const domainName = $derived(city.catalogue.domains.find(({ id }) => id === domain)?.name);
</script>

<WindowIcon />
{#snippet button({ props }: { props: Record<string, unknown> })}
  <div class="switcher">
    <button {...props} class="row" aria-label="{name}: switch city" aria-describedby={domainId}>
      <CityIcon city={city.id} size={36} />
      <strong class="grow clip">{name}</strong>
      <ChevronDown size={16} />
    </button>
    <p id={domainId} class="clip muted small">
      {city.overview.city.private ? "Private · " : ""}{domainName}
    </p>
  </div>
{/snippet}

<Popup bind:open {button}>
  {#snippet children({ DropdownMenu }, trigger)}
    <DropdownMenu.Root bind:open>
      <DropdownMenu.Trigger id={trigger} child={button} />
      <DropdownMenu.Portal>
        <DropdownMenu.Content class="menu" align="start" sideOffset={4} preventScroll={false}>
          {#each cities as other (other.id)}
            <DropdownMenu.Item class="row" onSelect={() => go({ city: other.id, view: "hall" })}>
              <CityIcon city={other.id} />
              <span class="grow clip">{other.name}</span>
              {#if other.demo}<span class="pill">Demo</span>{/if}
              {#if other.id === city.id}<Check size={16} />{/if}
            </DropdownMenu.Item>
          {/each}
          <DropdownMenu.Separator />
          {#if others.length > 0}
            <DropdownMenu.Sub>
              <DropdownMenu.SubTrigger class="row">
                <AppWindow size={16} />
                <span class="grow">Open in its own {host.ownPlace}</span>
                <ChevronRight size={16} />
              </DropdownMenu.SubTrigger>
              <DropdownMenu.Portal>
                <DropdownMenu.SubContent class="menu" align="start" sideOffset={4}>
                  {#each others as { id, name } (id)}
                    <DropdownMenu.Item
                      class="row"
                      onSelect={() => starting.run(() => host.openCity(id))}
                    >
                      <CityIcon city={id} /> <span class="grow clip">{name}</span>
                    </DropdownMenu.Item>
                  {/each}
                </DropdownMenu.SubContent>
              </DropdownMenu.Portal>
            </DropdownMenu.Sub>
          {/if}
          <DropdownMenu.Item class="row" onSelect={() => city.go("city")}>
            <Settings size={16} /> Settings
          </DropdownMenu.Item>
          <DropdownMenu.Item class="row" onSelect={() => city.go("cities")}>
            <Archive size={16} /> All cities
          </DropdownMenu.Item>
          <DropdownMenu.Item class="row" onSelect={() => city.go("new-city")}>
            <Plus size={16} /> New city
          </DropdownMenu.Item>
          <DropdownMenu.Item class="row" onSelect={() => starting.run(watchDemo)}>
            <Play size={16} /> Watch a demo
          </DropdownMenu.Item>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  {/snippet}
</Popup>
<Problem error={starting.error} />

<style>
  .switcher {
    position: relative;
  }

  button {
    width: 100%;
    padding: 8px;
    border-radius: 10px;
  }

  button:hover {
    background: var(--sunk);
  }

  strong {
    padding-bottom: 17px;
    line-height: 1.35;
  }

  /* The domain describes the button and lies over it, but is no part of its spoken name. */
  p {
    position: absolute;
    inset: auto 34px 7px 54px;
    pointer-events: none;
  }
</style>
