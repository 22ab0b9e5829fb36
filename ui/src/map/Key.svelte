<script lang="ts">
  import CircleHelp from "@lucide/svelte/icons/circle-help";
  import { KINDS } from "../city/agents";
  import { getCity } from "../city/city";
  import Popup from "../kit/Popup.svelte";
  import { capitalised } from "../kit/words";
  import { building } from "./buildings";
  import Faces from "./Faces.svelte";
  import type { Face } from "./iso";
  import { crate } from "./scenery";
  import { CRATE_WORDS } from "./town";

  const city = getCity();
  let open = $state(false);
</script>

{#snippet sample(faces: Face[], viewBox: string, height: number, words: string)}
  <li>
    <svg
      class="map-art"
      {viewBox}
      {height}
      aria-hidden="true"
      style:--own={city.overview.city.colour}
    >
      <Faces faces={faces.filter(({ paint }) => paint !== "shadow")} />
    </svg>
    {words}
  </li>
{/snippet}

{#snippet button({ props }: { props: Record<string, unknown> })}
  <button
    {...props}
    class="button quiet"
    aria-label="How to read the map"
    title="How to read the map"
  >
    <CircleHelp size={16} />
  </button>
{/snippet}

<Popup bind:open {button}>
  {#snippet children({ Popover }, trigger)}
    <Popover.Root bind:open>
      <Popover.Trigger id={trigger} child={button} />
      <Popover.Portal>
        <Popover.Content class="menu" side="top" align="end" sideOffset={10}>
          <div class="key stack small">
            <p>
              Each agent has a building. It grows with checked work, and lights up while it works.
            </p>
            <ul class="plain">
              {#each KINDS as { value, label } (value)}
                {@render sample(building(value, 0).faces, "-45 -74 90 100", 60, label)}
              {/each}
            </ul>
            <p>Each of its folders is a crate.</p>
            <ul class="plain">
              {#each ["read", "write", "missing"] as const as sort (sort)}
                {@render sample(crate(sort), "-12 -21 24 28", 34, capitalised(CRATE_WORDS[sort]))}
              {/each}
            </ul>
            <p>Committees sit in the square. An envelope is a view that is still sealed.</p>
            <p class="muted">
              Drag or use the arrow keys to move. Scroll, or press + and −, to zoom.
            </p>
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  {/snippet}
</Popup>

<style>
  .key {
    padding: 8px;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
  }

  li {
    display: grid;
    justify-items: center;
    gap: 2px;
    font-size: 11.5px;
    font-weight: 600;
  }
</style>
