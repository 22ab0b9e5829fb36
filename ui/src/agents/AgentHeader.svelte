<script lang="ts">
  import type { Snippet } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Uncaged from "../city/Uncaged.svelte";

  const { agent, children }: { agent: AgentStatus; children?: Snippet } = $props();
  const city = getCity();
</script>

<header class="row wrap">
  <Avatar actor={agent.slug} size={32} />
  <div class="grow">
    <h1 class="clip">{agent.name}</h1>
    <p class="muted small clip">{city.roleName(agent.role)}</p>
  </div>
  <Uncaged {agent} />
  {@render children?.()}
</header>

<style>
  header {
    padding: 14px 24px;
    border-bottom: 1px solid var(--line);
  }

  /* In a narrow panel the pills go below the name, which they would otherwise squeeze out. */
  .grow {
    flex-basis: 5em;
  }

  h1 {
    font-size: 16px;
    letter-spacing: -0.01em;
  }
</style>
