<script lang="ts">
  import List from "@lucide/svelte/icons/list";
  import MapIcon from "@lucide/svelte/icons/map";
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import Scan from "@lucide/svelte/icons/scan";
  import type { Snippet } from "svelte";
  import type { CityMap } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Key from "./Key.svelte";
  import OnDemand from "../kit/OnDemand.svelte";
  import Stage from "./Stage.svelte";
  import { survey } from "./town";
  import { Viewpoint } from "./viewpoint.svelte";

  /** `children` are the screen's own buttons. */
  const { map, children }: { map: CityMap; children: Snippet } = $props();
  const city = getCity();

  const AS_LIST = "map-as-list";
  let asList = $state(localStorage.getItem(AS_LIST) === "true");
  const town = $derived(survey(city, map));
  const viewpoint = new Viewpoint(() => town.bounds);

  function switchView() {
    asList = !asList;
    localStorage.setItem(AS_LIST, String(asList));
  }
</script>

{#if asList}<OnDemand load={() => import("./MapList.svelte")}>
    {#snippet children(MapList)}<MapList {town} gates={map.gates} />{/snippet}
  </OnDemand>{:else}<Stage {town} {viewpoint} />{/if}

{#snippet tool(label: string, Icon: typeof Plus, onclick: () => void)}
  <button class="button quiet" aria-label={label} title={label} {onclick}>
    <Icon size={16} />
  </button>
{/snippet}

<footer class="row wrap">
  {@render children()}
  <button class="button switch" onclick={switchView}>
    {#if asList}<MapIcon size={16} />{:else}<List size={16} />{/if}
    <span>{asList ? "Show as map" : "Show as list"}</span>
  </button>
  {#if !asList}
    <div class="tools" role="group" aria-label="View">
      {@render tool("Zoom out", Minus, viewpoint.zoomOut)}
      {@render tool("Zoom in", Plus, viewpoint.zoomIn)}
      {@render tool("Fit the city", Scan, viewpoint.fit)}
      <Key />
    </div>
  {/if}
</footer>

<style>
  footer {
    position: relative;
    gap: 8px;
    padding: 8px var(--gutter) 20px;
  }

  .tools {
    display: flex;
    margin-left: auto;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--card);
  }

  .tools :global(.button) {
    min-height: 32px;
    padding-inline: 6px;
  }

  @container (width < 520px) {
    footer {
      gap: 6px;
    }

    .switch {
      padding-inline: 8px;
    }

    .switch span {
      position: absolute;
      clip-path: inset(50%);
      white-space: nowrap;
    }
  }
</style>
