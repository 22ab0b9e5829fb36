<!-- It needs no open city, and shows nothing while none is archived. -->
<script lang="ts">
  import type { City } from "../bus/protocol.generated";
  import { NOBODY_COLOUR } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import Tile from "../kit/Tile.svelte";
  import { bus } from "../live/core.svelte";
  import { Live } from "../live/live.svelte";
  import { go } from "../route";

  const archived = new Live((ask) => ask("cities.list", { archived: true }));
  const restoring = new Attempt();

  // Two archived cities may have one name, but never one folder.
  async function restore({ path }: City) {
    const { id } = await bus.call("cities.restore", { name: path });
    go({ city: id, view: "hall" });
  }
</script>

<Problem error={archived.error} retry={archived.refresh} />
{#if archived.value?.length}
  <section class="stack" aria-label="Archived cities">
    <h2 class="eyebrow">Archived cities</h2>
    <Problem error={restoring.error} />
    <ul class="plain stack">
      {#each archived.value as city (city.path)}
        <li class="card row">
          <Tile name={city.name} colour={NOBODY_COLOUR} size={32} />
          <span class="label grow clip">{city.name}</span>
          <button
            class="button"
            aria-label="Restore {city.name}"
            disabled={restoring.busy}
            onclick={() => restoring.run(() => restore(city))}
          >
            Restore
          </button>
        </li>
      {/each}
    </ul>
  </section>
{/if}
