<script lang="ts">
  import type { Snippet } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import { folderName } from "../city/agents";
  import Avatar from "../city/Avatar.svelte";
  import { getCity, SEAT } from "../city/city";
  import { listed } from "../kit/words";

  const { agent, children }: { agent: AgentStatus; children?: Snippet } = $props();
  const city = getCity();

  const facts = $derived([
    city.roleName(agent.role),
    agent.slug === SEAT && city.ownerChairs ? "You" : city.runtimeName(agent.runtime),
    listed(agent.mounts.map(({ name }) => folderName(agent, name))),
  ]);
</script>

<li class="card row">
  <Avatar actor={agent.slug} size={36} />
  <div class="grow">
    <p class="label clip">{agent.name}</p>
    <p class="muted small">{facts.filter(Boolean).join(" · ")}</p>
  </div>
  {@render children?.()}
</li>
