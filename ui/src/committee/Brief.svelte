<script lang="ts">
  import type { Deliberation } from "../bus/protocol.generated";
  import Facts from "./Facts.svelte";

  const { committee }: { committee: Deliberation } = $props();
  const brief = $derived(committee.brief);
  const sealed = $derived(committee.reveal === null);
</script>

<details class="card" open={sealed}>
  <summary><span class="label">What was asked</span></summary>
  <div class="columns">
    <Facts title="Options" of={brief.options ?? []} />
    <Facts title="A good result" of={brief.desiredOutcome} />
    <Facts title="Done when" of={brief.definitionOfDone} />
    <Facts title="Limits" of={brief.constraints} />
    <Facts title="Background" of={brief.context} />
  </div>
</details>

<style>
  details {
    padding-block: 9px;
  }

  .columns {
    padding-block: 10px 5px;
  }
</style>
