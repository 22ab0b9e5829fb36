<script lang="ts">
  import { untrack } from "svelte";
  import type { RoutingSettings } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import Problem from "../kit/Problem.svelte";
  import { POLICIES } from "./words";

  const { settings, ondone }: { settings: RoutingSettings; ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();

  const draft = $state(untrack(() => ({ ...settings })));

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(() => city.call("routing.set", draft).then(ondone));
  }
</script>

<form class="stack loose" onsubmit={save}>
  <Choices
    legend="Choose"
    hideLegend
    stacked
    options={POLICIES}
    chosen={draft.policy}
    onchoose={(policy) => (draft.policy = policy)}
  />
  {#if draft.policy === "bayes"}
    <label class="row">
      <input type="checkbox" bind:checked={draft.trustSelfScores} />
      Also learn from scores that agents give themselves
    </label>
  {:else}
    <p class="muted">
      This way counts the scores that agents give themselves, and may choose one that is away or
      over a task’s cost limit.
    </p>
  {/if}
  <Problem error={saving.error} />
  <button class="button primary" disabled={saving.busy}>Save</button>
</form>
