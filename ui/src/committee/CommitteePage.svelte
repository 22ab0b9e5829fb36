<script lang="ts">
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import { liveCommittee } from "./committee";
  import Sitting from "./Sitting.svelte";

  const { id }: { id: string } = $props();
  const city = getCity();
  const committee = liveCommittee(city, () => id);
</script>

{#if committee.error}
  <div class="page narrow">
    <Problem error={committee.error} retry={committee.refresh}>
      <a class="button" href={city.href("decisions")}>All decisions</a>
    </Problem>
  </div>
{:else if committee.value}
  <Sitting committee={committee.value} />
{/if}
