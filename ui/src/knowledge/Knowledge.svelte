<script lang="ts">
  import type { GuideTitle } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import Tabs from "../kit/Tabs.svelte";
  import type { Live } from "../live/live.svelte";
  import GuidePage from "./GuidePage.svelte";
  import { addressOf, guideAt, TABS } from "./guides";
  import GuideList from "./GuideList.svelte";

  const { address, guides }: { address?: string; guides: Live<GuideTitle[]> } = $props();
  const city = getCity();

  const which = $derived(guideAt(address));
  const tabs = $derived(
    TABS.map(({ topic, label }) => ({
      label,
      href: city.href("knowledge", topic),
      current: topic === which.topic,
    })),
  );
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack tight">
      <h1>Instructions</h1>
      <p class="muted">
        What agents are told before they work. Changes count from their next turn.
      </p>
    </header>
    <Tabs name="Instructions" {tabs} />
    {#key addressOf(which)}
      {#if (which.topic === "domain" || which.topic === "role") && !which.id}
        <Problem error={guides.error} retry={guides.refresh} />
        <GuideList topic={which.topic} guides={guides.value ?? []} />
      {:else}
        <GuidePage {which} />
      {/if}
    {/key}
  </div>
</div>
