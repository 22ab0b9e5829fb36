<script lang="ts">
  import type { AgentStatus } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getCity } from "./city";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const stopping = new Attempt();
</script>

<button
  class="button small"
  aria-label="Stop {agent.name}"
  disabled={stopping.busy}
  onclick={() => stopping.run(() => city.call("agents.stop", { agent: agent.slug }))}
>
  Stop
</button>
<Problem error={stopping.error} />
