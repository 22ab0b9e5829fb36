<script lang="ts">
  import Landmark from "@lucide/svelte/icons/landmark";
  import AgentHeader from "../agents/AgentHeader.svelte";
  import { getCity } from "../city/city";
  import Conversation from "../conversation/Conversation.svelte";
  import { MAIN } from "../conversation/ids";
  import Empty from "../kit/Empty.svelte";
  import { here } from "../route";
  import OwnerChairs from "./OwnerChairs.svelte";

  const city = getCity();
  const { seat, agents } = $derived(city.overview);

  function takeFocus(panel: HTMLElement) {
    if (here().focus === "chair") panel.querySelector("textarea")?.focus();
  }
</script>

<section aria-label="The chair" {@attach takeFocus}>
  <AgentHeader agent={seat}>
    <span class="pill">{city.ownerChairs ? "You chair" : city.runtimeName(seat.runtime)}</span>
  </AgentHeader>
  {#if city.ownerChairs}
    <OwnerChairs />
  {:else}
    <Conversation agent={seat} conversation={MAIN}>
      {#if agents.length > 0}
        <Empty
          icon={Landmark}
          title="What shall we decide?"
          text="The chair answers, asks one agent, or opens a committee when their evidence could change the answer."
        />
      {:else}
        <Empty
          icon={Landmark}
          title="Your city has a chair"
          text="You can talk to it now. Add two or three agents, each with its own folders, and it can put your questions to them."
        />
      {/if}
    </Conversation>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(324px, 28vw, 560px);
    border-left: 1px solid var(--line);
    background: var(--card);
  }

  section > :global(header.row),
  section :global(.column.stack) {
    padding-inline: clamp(12px, 3vw - 22px, 20px);
  }
</style>
