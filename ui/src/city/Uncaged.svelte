<script lang="ts">
  import type { AgentStatus } from "../bus/protocol.generated";
  import { isUncaged } from "./agents";

  const { agent }: { agent: AgentStatus } = $props();
</script>

{#if isUncaged(agent)}<span class="pill warn" title="Nothing keeps it to its own folders.">
    Not caged
  </span>{/if}
