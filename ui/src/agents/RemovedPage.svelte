<script lang="ts">
  import type { RemovedAgent } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import PastConversations from "../conversation/PastConversations.svelte";
  import BringBack from "./BringBack.svelte";

  const { agent }: { agent: RemovedAgent } = $props();
</script>

<header class="row wrap">
  <Avatar actor={agent.slug} size={32} />
  <div class="grow">
    <h1 class="clip">{agent.name}</h1>
    <p class="muted small">It was removed from the city. You can still read its conversations.</p>
  </div>
  <BringBack {agent} />
</header>
<PastConversations {agent} />

<style>
  header {
    padding: 14px 24px;
    border-bottom: 1px solid var(--line);
  }

  h1 {
    font-size: 16px;
  }
</style>
