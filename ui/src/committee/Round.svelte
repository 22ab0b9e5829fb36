<script lang="ts">
  import type { Decision, Deliberation, Floor, Synthesis } from "../bus/protocol.generated";
  import CitedMarkdown from "../citations/CitedMarkdown.svelte";
  import Cited from "../citations/Cited.svelte";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Pill from "../kit/Pill.svelte";
  import { listed } from "../kit/words";
  import DecisionCard from "./DecisionCard.svelte";
  import Facts from "./Facts.svelte";
  import { BASIS, FLOOR_STATUS } from "./words";

  type Props = {
    committee: Deliberation;
    synthesis: Synthesis | null;
    floor: Floor;
    decision?: Decision;
  };
  const { committee, synthesis, floor, decision }: Props = $props();
  const city = getCity();

  const nameOf = (actor: string) => city.nameOf(actor, committee.names);
  const favoured = $derived.by(() => {
    const side = synthesis?.favours ?? "";
    return !side || committee.brief.options ? side : side === "support" ? "Yes" : "No";
  });
</script>

{#if synthesis}
  <section class="card stack" aria-label="Summary">
    <h3 class="row"><Avatar actor={synthesis.publishedBy} /> Summary</h3>
    <CitedMarkdown text={synthesis.summary} />
    <div class="columns">
      <Facts title="The evidence points to" of={favoured} />
      <Facts title="Agreed" of={synthesis.agreements} />
      <Facts title="In conflict" of={synthesis.conflicts} />
      <Facts title="Unknown" of={synthesis.unknowns} />
      {#if synthesis.woken}
        <Facts title="Asked to answer" of={listed(synthesis.woken.map(nameOf)) || "Nobody"} />
      {/if}
      {#if synthesis.missing.length > 0}
        <Facts
          title="Without {listed(synthesis.missing.map(nameOf))}"
          of={synthesis.proceedWithout}
        />
      {/if}
    </div>
  </section>
{/if}

{#each floor.requests as request (request.id)}
  {const reply = $derived(floor.replies.find(({ requestId }) => requestId === request.id))}
  <section class="card stack" aria-label="Discussion: {nameOf(request.actor)}">
    <header class="row">
      <Avatar actor={request.actor} />
      <h3 class="clip">{nameOf(request.actor)}</h3>
      <Pill text="About {BASIS[request.basis]}" tone="plain" />
      <span class="grow"></span>
      <Pill {...FLOOR_STATUS[request.status]} />
    </header>
    <Cited text={reply?.claim ?? request.reason} by={request.actor} />
    <div class="columns">
      {#if reply}
        <Facts title="Asked to speak because" of={request.reason} />
        <Facts
          title="Evidence"
          of={reply.evidence}
          citations={reply.citations}
          by={request.actor}
        />
        <Facts title="What it changes" of={reply.consequence} />
      {:else}
        <Facts
          title="Evidence"
          of={request.evidence}
          citations={request.citations}
          by={request.actor}
        />
      {/if}
      <Facts title="Its own words" of={request.position?.recommendation ?? ""} />
      <Facts title="The chair’s reason" of={request.decisionReason ?? ""} />
    </div>
  </section>
{/each}

{#if decision}<DecisionCard {committee} {decision} />{/if}

<style>
  .columns:not(:has(*)) {
    display: none;
  }
</style>
