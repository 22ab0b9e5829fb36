<!-- Whom a memory is for, and where it came from. -->
<script lang="ts">
  import type { MemoryItem } from "../bus/protocol.generated";
  import { reachOf } from "../city/agents";
  import { getCity, OWNER } from "../city/city";
  import { hrefOfConversation } from "../conversation/address";
  import { moment } from "../kit/words";

  const { memory }: { memory: MemoryItem } = $props();
  const city = getCity();
  const { by, conversation, entry, at, editedAt } = $derived(memory);
</script>

<p class="muted small">
  {reachOf(city, memory.agent)} ·
  {#if by === OWNER}
    written by you
  {:else if conversation && city.agent(by)}
    from <a href={hrefOfConversation(city, by, conversation, entry ?? undefined)}>
      a conversation with {city.nameOf(by)}
    </a>
  {:else}
    from {city.nameOf(by)}
  {/if}
  · {moment(at)}{editedAt ? ", edited since" : ""}
</p>
