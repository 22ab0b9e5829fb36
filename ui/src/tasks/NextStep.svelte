<script lang="ts">
  import type { Task } from "../bus/protocol.generated";
  import { doing, heldUp } from "../city/agents";
  import { getCity, OWNER } from "../city/city";
  import Stop from "../city/Stop.svelte";
  import { LAPSE } from "../committee/words";
  import Elapsed from "../kit/Elapsed.svelte";
  import { meant } from "../kit/meant";
  import MoveForm from "../kit/MoveForm.svelte";
  import { Moving } from "../kit/moving.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import PermissionCard from "../permissions/PermissionCard.svelte";
  import HeldUp from "./HeldUp.svelte";
  import { legalMoves } from "./moves";
  import { changesWait, DEED, HINDRANCE } from "./words";

  const { task, onchanges }: { task: Task; onchanges: () => void } = $props();
  const city = getCity();

  const moving = new Moving();
  let showingMore = $state(false);
  const { form } = $derived(moving);

  const { waiting } = $derived(task);
  const { now, more } = $derived(legalMoves(task, city));
  const hasChanges = $derived(changesWait(task, city.overview));
  const conversation = $derived(`task:${task.id}`);
  const agent = $derived(waiting?.actor ? city.agent(waiting.actor) : undefined);
  const turn = $derived(agent?.turn?.conversation === conversation ? agent.turn : null);
  const permissions = $derived(
    city.overview.permissions.filter((it) => it.conversation === conversation),
  );

  let card = $state<HTMLElement>();

  /** The keyboard's place would otherwise go with the form. */
  function close() {
    moving.close();
    card?.focus();
  }

  function focusFirst(panel: HTMLElement) {
    panel.querySelector<HTMLElement>("input, select, textarea")?.focus({ preventScroll: true });
  }
</script>

<section
  class={["card stack", { warn: waiting?.needsOwner || hasChanges }]}
  aria-label="Next step"
  tabindex="-1"
  bind:this={card}
>
  <div class="row wrap">
    <div class="row wrap grow now" aria-live="polite">
      {#if !waiting}
        <p>
          {task.status === "settled" ? "This task is finished." : "This task was dropped."}
          {#if hasChanges}<strong>Its changes wait for you.</strong>{/if}
        </p>
      {:else if waiting.hindrance}
        <p class="label">{HINDRANCE[waiting.hindrance]}</p>
      {:else if waiting.step === "assign"}
        <p class="label">
          {task.routed ? "No agent can take this task as it is" : "No agent has it yet"}
        </p>
      {:else}
        {#if turn}<span class="pulse"></span>{/if}
        <p>
          Waiting for
          <strong>
            {#if waiting.actor === OWNER}you{:else if waiting.actor}{city.nameOf(
                waiting.actor,
              )}{:else}the committee{/if}
          </strong>
          to {DEED[waiting.step]}
          <span class="muted">
            {#if agent && turn}· {doing(agent, turn)}{:else if agent && heldUp(agent)}· {heldUp(
                agent,
              )}{/if}
            · <Elapsed since={waiting.since} />
          </span>
        </p>
        {#if waiting.lapse}<Pill text={LAPSE[waiting.lapse]} tone="warn" />{/if}
      {/if}
    </div>
    {#if agent && turn}<Stop {agent} />{/if}
    {#if waiting?.step === "assign" && city.overview.agents.length === 0}
      <a class="button primary" href={city.href("new-agent")}>Add an agent</a>
    {/if}
    {#if hasChanges}
      <button class="button primary" onclick={onchanges}>
        {waiting ? "See what to do" : "See the changes"}
      </button>
    {/if}
    {#if task.deliberationId}
      <a class="button" href={city.href("committee", task.deliberationId)}>Open its committee</a>
    {:else if more.length > 0 && !form}
      <button
        class="button quiet small"
        aria-expanded={showingMore}
        onclick={() => (showingMore = !showingMore)}
      >
        {showingMore ? "Fewer options" : "More options"}
      </button>
    {/if}
  </div>
  <HeldUp {task} />
  {#if waiting?.lapse && waiting.lastWords}<p class="excerpt small">{waiting.lastWords}</p>{/if}
  {#if form}
    {#key form.key}
      <div class="stack" {@attach focusFirst}>
        <div class="stack tight">
          <h2>{form.label}</h2>
          {#if form.about}<p class="muted typed">{form.about}</p>{/if}
        </div>
        <MoveForm move={form} onclose={close} />
      </div>
    {/key}
  {:else if now.length > 0 || (showingMore && more.length > 0)}
    <fieldset class="row wrap" aria-label="Your moves" disabled={moving.busy}>
      {#each showingMore ? [...now, ...more] : now as move (move.key)}
        <button {@attach meant} class={["button", move.tone]} onclick={() => moving.choose(move)}>
          {move.label}{move.questions.length > 0 ? "…" : ""}
        </button>
      {/each}
    </fieldset>
  {/if}
  <Problem error={moving.error} />
</section>
{#each permissions as permission (permission.id)}<PermissionCard {permission} />{/each}

<style>
  .now {
    flex-basis: 260px;
  }
</style>
