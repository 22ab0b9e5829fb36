<!-- Who made a change and what they were asked, with the way to that turn. -->
<script lang="ts">
  import type { Change } from "../bus/protocol.generated";
  import { occasion } from "../changes/words";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import { hrefOfConversation } from "../conversation/address";
  import { hour } from "../kit/words";
  import { Live } from "../live/live.svelte";

  const { change }: { change: Change } = $props();
  const { id: changeId, agent, conversation, endedAt } = $derived(change);
  const city = getCity();

  const turn = new Live(() => city.call("files.turn", { agent, conversation, changeId }));
  const entry = $derived(city.agent(agent) && turn.value?.entry);
  const asked = $derived(turn.value?.asked);
</script>

<div class="row">
  <Avatar actor={agent} />
  <span class="label name">{city.nameOf(agent)}</span>
  <span class="muted clip grow" dir="auto">{asked ? `“${asked}”` : occasion(conversation)}</span>
  <span class="muted small name">{hour(endedAt)}</span>
  {#if entry}
    <a class="small name" href={hrefOfConversation(city, agent, conversation, entry)}>
      Show the turn
    </a>
  {/if}
</div>

<style>
  .name {
    flex: none;
  }
</style>
