<script lang="ts">
  import Pause from "@lucide/svelte/icons/pause";
  import Play from "@lucide/svelte/icons/play";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";

  const city = getCity();
  const switching = new Attempt();

  const { paused } = $derived(city.overview);
  const label = $derived(paused ? "Resume the city" : "Pause the city");
  const toggle = () => switching.run(() => city.call(paused ? "city.resume" : "city.pause", {}));
</script>

<button class="button" title={label} aria-label={label} onclick={toggle}>
  {#if paused}<Play size={15} />{:else}<Pause size={15} />{/if}
  <span>{label}</span>
</button>
<Problem error={switching.error} />

<style>
  button {
    justify-self: stretch;
  }

  @media (max-height: 700px) {
    button {
      padding-inline: 8px;
    }

    span {
      display: none;
    }
  }
</style>
