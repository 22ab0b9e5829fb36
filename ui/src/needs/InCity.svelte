<script lang="ts">
  import type { Snippet } from "svelte";
  import type { CityId } from "../bus/protocol.generated";
  import { getCity, OpenCity, setCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";
  import { getMachine } from "../machine/machine.svelte";

  /** What is inside it speaks of, and commands, another city than the one on the screen. */
  const { id, children }: { id: CityId; children: Snippet<[colour: string]> } = $props();
  const around = getCity();

  const status = new Live((ask) => ask("city.status", {}, id));
  setCity(
    new OpenCity({
      get overview() {
        if (!status.value) throw Error("A city was used before it had been read.");
        return status.value;
      },
      catalogue: around.catalogue,
      machine: getMachine(),
    }),
  );
</script>

<Problem error={status.error} retry={status.refresh} />
{#if status.value}{@render children(status.value.city.colour)}{/if}
