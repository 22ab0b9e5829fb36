<script lang="ts">
  import type { AgentStatus, Approvals } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import Reach from "./Reach.svelte";
  import { APPROVALS } from "./words";

  type Props = { agent: AgentStatus; current: Approvals; ondone: () => void };
  const { agent, current, ondone }: Props = $props();
  const city = getCity();
  const saving = new Attempt();

  let approvals = $derived(current);

  function save(event: SubmitEvent) {
    event.preventDefault();
    // An unchanged default stays a default, and so goes back to asking if the cage is lost.
    if (approvals === current) return ondone();
    void saving.run(() => city.change(agent.slug, { approvals }).then(ondone));
  }
</script>

<form class="stack" onsubmit={save}>
  <Choices
    legend="When it asks"
    hideLegend
    stacked
    options={APPROVALS}
    chosen={approvals}
    onchoose={(one) => (approvals = one)}
  />
  <div class="stack tight" aria-live="polite"><Reach leave={{ ...agent, approvals }} /></div>
  <Problem error={saving.error} />
  <button {@attach meant} class="button primary" disabled={saving.busy}>Save</button>
</form>
