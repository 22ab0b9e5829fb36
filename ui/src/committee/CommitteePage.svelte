<script lang="ts">
  import Scale from "@lucide/svelte/icons/scale";
  import { provideCitations } from "../citations/steps";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import Problem from "../kit/Problem.svelte";
  import { liveCommittee } from "./committee";
  import Sitting from "./Sitting.svelte";

  const { id }: { id: string } = $props();
  const city = getCity();
  provideCitations(() => `committee:${id}`);
  const committee = liveCommittee(city, () => id);
</script>

{#if committee.error?.code === "not_found"}
  <Empty
    icon={Scale}
    title="This committee is not in the city"
    text="It may belong to another of your cities."
  >
    <a class="button primary" href={city.href("decisions")}>All decisions</a>
  </Empty>
{:else if committee.error}
  <div class="page narrow">
    <Problem error={committee.error} retry={committee.refresh}>
      <a class="button" href={city.href("decisions")}>All decisions</a>
    </Problem>
  </div>
{:else if committee.value}
  <Sitting committee={committee.value} />
{/if}
