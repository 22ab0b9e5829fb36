<script lang="ts">
  import type { Handoff } from "../bus/protocol.generated";
  import Cited from "../citations/Cited.svelte";
  import { doing } from "../city/agents";
  import { getCity, OWNER } from "../city/city";
  import Stop from "../city/Stop.svelte";
  import Elapsed from "../kit/Elapsed.svelte";
  import Moves from "../kit/Moves.svelte";
  import { moment } from "../kit/words";
  import { answering } from "./moves";
  import { STATUS } from "./words";

  const { handoff }: { handoff: Handoff } = $props();
  const city = getCity();

  const { id, from, to, answeredBy, answeredAt } = $derived(handoff);
  const agent = $derived(city.agent(to));
  const turn = $derived(agent?.turn?.conversation === `handoff:${id}` && agent.turn);
  const need = $derived(
    city.overview.pending.find(({ matter }) => matter.type === "handoff" && matter.id === id),
  );
  const rides = $derived(handoff.priority === "routine" && !handoff.read);
</script>

<section class={["card stack", { warn: need }]} aria-label="Answer">
  {#if answeredBy && answeredAt}
    <h2>
      {STATUS[handoff.status].text} by {answeredBy === OWNER ? "you" : city.nameOf(answeredBy)}
    </h2>
    {#if handoff.reason}<Cited text={handoff.reason} />{/if}
    <p class="muted small">{moment(answeredAt)}</p>
    {#if handoff.taskId}
      <a class="button" href={city.href("tasks", handoff.taskId)}>See the task</a>
    {/if}
  {:else}
    <h2>{need?.title ?? `Waiting for ${city.nameOf(to)}`}</h2>
    <div class="row">
      {#if turn}<span class="pulse"></span>{/if}
      <p>
        {#if agent && turn}
          {doing(agent, turn)}
        {:else if rides}
          {city.nameOf(to)} will read it when it next has work
        {:else}
          {city.nameOf(to)} has not answered
        {/if}
        <span class="muted">· <Elapsed since={handoff.sentAt} /></span>
      </p>
      {#if agent && turn}<Stop {agent} />{/if}
    </div>
    {#if handoff.blocks}
      <p>
        Until it is answered,
        <a href={city.href("tasks", handoff.blocks)}>the task of {city.nameOf(from)}</a> is blocked.
      </p>
    {/if}
    {#each handoff.deadlock.slice(0, 1) as other (other)}
      <p>
        {city.nameOf(to)} is itself waiting on
        <a href={city.href("handoffs", other)}>another handover</a>, which leads back to
        {city.nameOf(from)}. Answering either one breaks the circle.
      </p>
    {/each}
    {#if city.overview.city.writable}<Moves moves={answering(city, handoff, !!need)} />{/if}
  {/if}
</section>
