<script lang="ts">
  import type { HandoffSummary } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Pill from "../kit/Pill.svelte";
  import { clock } from "../kit/words";
  import { PRIORITY, STATUS } from "./words";

  const { handoff }: { handoff: HandoffSummary } = $props();
  const city = getCity();
</script>

<a class="card row" href={city.href("handoffs", handoff.id)}>
  <Avatar actor={handoff.from} />
  <div class="stack tight grow">
    <h3>{handoff.topic}</h3>
    <p class="muted small">
      {city.nameOf(handoff.from)} to {city.nameOf(handoff.to)} · {clock(handoff.sentAt)}
    </p>
  </div>
  {#if handoff.needsOwner}<Pill text="Needs you" tone="warn" />{/if}
  <Pill {...handoff.status === "open" ? PRIORITY[handoff.priority] : STATUS[handoff.status]} />
</a>
