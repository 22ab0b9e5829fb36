<script lang="ts">
  import Pause from "@lucide/svelte/icons/pause";
  import Play from "@lucide/svelte/icons/play";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getCity } from "./city";

  const city = getCity();
  const switching = new Attempt();

  const { paused } = $derived(city.overview);
  const toggle = () => switching.run(() => city.call(paused ? "city.resume" : "city.pause", {}));
</script>

<button class="button" onclick={toggle}>
  {#if paused}<Play size={15} /> Resume the city{:else}<Pause size={15} /> Pause the city{/if}
</button>
<Problem error={switching.error} />

<style>
  button {
    justify-self: stretch;
  }
</style>
