<script lang="ts">
  import type { Snippet } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";

  const { agent, children }: { agent: AgentStatus; children?: Snippet } = $props();
  const city = getCity();
  const retrying = new Attempt();
</script>

<Problem
  error={retrying.error ?? agent.trouble}
  retry={() => retrying.run(() => city.call("agents.retry", { agent: agent.slug }))}
  {children}
/>
