<script lang="ts">
  import { untrack } from "svelte";
  import type { Deliberation } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { belongsTo } from "../city/conversations";
  import Backlinks from "../handoffs/Backlinks.svelte";
  import { Follower } from "../kit/follower";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import MoveForm from "../kit/MoveForm.svelte";
  import { Moving } from "../kit/moving.svelte";
  import Problem from "../kit/Problem.svelte";
  import Steps from "../kit/Steps.svelte";
  import PermissionCard from "../permissions/PermissionCard.svelte";
  import Act from "./Act.svelte";
  import LeftOpen from "./LeftOpen.svelte";
  import { legalMoves } from "./moves";
  import Record from "./Record.svelte";
  import Waiting from "./Waiting.svelte";
  import { AUTHORITY, isOver, STEPS, stepsDone } from "./words";

  const { committee }: { committee: Deliberation } = $props();
  const city = getCity();

  const moving = new Moving();
  let readingAct = $state(false);
  let isCut = $state(false);
  const { form } = $derived(moving);

  const over = $derived(isOver(committee.status));
  const moves = $derived(legalMoves(committee, city));
  const permissions = $derived(
    city.overview.permissions.filter(
      ({ agent, conversation }) =>
        belongsTo(conversation, committee) ||
        committee.waiting.some(({ actor }) => actor === agent),
    ),
  );

  // Once there is a decision, its fate is the news, and that ends the record.
  const follower = new Follower(untrack(() => (committee.decisions.length > 0 ? "end" : "start")));
  // The demo tells of each new step, which must then be in view.
  const isNarrated = $derived(city.overview.city.demo && !over && committee.synthesis !== null);
  $effect(() => {
    if (isNarrated) follower.toEnd();
  });
  // The result heads the record.
  $effect(() => {
    if (over) follower.toStart();
  });

  function changeChair() {
    const holder = committee.chair === "seat" ? "owner" : "seat";
    return city.call("committee.chair", { deliberationId: committee.id, holder });
  }

  /** The heading stays in view, and so has room for two lines only. */
  function noteCut(heading: HTMLElement) {
    const observer = new ResizeObserver(() => {
      isCut = heading.scrollHeight > heading.clientHeight * 1.25;
    });
    observer.observe(heading);
    return () => observer.disconnect();
  }

  function bringIntoView(panel: HTMLElement) {
    follower.pause();
    panel.querySelector<HTMLElement>("input, select, textarea")?.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  }
</script>

{#snippet yourMoves()}
  <fieldset class="row wrap" aria-label="Your moves" disabled={moving.busy}>
    {#each moves.filter(({ key }) => key !== form?.key) as move (move.label + move.key)}
      <button
        {@attach meant}
        class={["button", move.tone === "danger" ? "quiet" : move.tone]}
        onclick={() => moving.choose(move)}
      >
        {move.label}{move.questions.length > 0 ? "…" : ""}
      </button>
    {/each}
  </fieldset>
{/snippet}

<header class="page stack">
  <div class="row">
    <p class="eyebrow grow">
      Committee · {AUTHORITY[committee.brief.authority]}
      {#if !over && (committee.chair === "owner" || city.ownerChairs)}· you chair{/if}
    </p>
    <button class="button" onclick={() => (readingAct = true)}>Open the record</button>
    {#if over}
      {@render yourMoves()}
    {:else if !city.ownerChairs && city.overview.city.writable}
      <button class="button" disabled={moving.busy} onclick={() => moving.run(changeChair)}>
        {committee.chair === "seat" ? "Take the chair" : "Give the chair back"}
      </button>
    {/if}
  </div>
  <h1 {@attach noteCut}>{committee.brief.question}</h1>
  <Steps label="Progress" steps={STEPS} done={stepsDone(committee)} ended={over} />
</header>

<div class="scroll" {@attach follower.attach}>
  <div class="page stack record">
    {#if isCut}
      <section class="card stack tight" aria-label="The whole question">
        <h2 class="eyebrow">The whole question</h2>
        <p class="typed">{committee.brief.question}</p>
      </section>
    {/if}
    {#if committee.parent}
      <p>
        Follows from <a href={city.href("committee", committee.parent)}>
          an earlier committee
        </a>{committee.reopenedBy ? `, reopened because: ${committee.reopenedBy}` : "."}
      </p>
    {/if}
    <Record {committee} />
    <Backlinks target={committee.id} />
    {#if !over}<LeftOpen id={committee.id} />{/if}
    {#if form}
      {#key form.key}
        <section class="card stack move" {@attach bringIntoView}>
          <div class="stack tight">
            <h2>{form.label}</h2>
            {#if form.about}<p class="muted">{form.about}</p>{/if}
          </div>
          <MoveForm move={form} onclose={moving.close} />
        </section>
      {/key}
    {/if}
  </div>
</div>

{#if !over}
  <footer>
    <!-- One at a time, so that the record and who is awaited keep their room. -->
    {#each permissions.slice(0, 1) as permission (permission.id)}
      <div class="page stack tight request">
        {#if permissions.length > 1}
          <p class="eyebrow" role="status">The first of {permissions.length} requests</p>
        {/if}
        <PermissionCard {permission} />
      </div>
    {/each}
    <div class="page stack awaited">
      <Problem error={moving.error} />
      <div class="row wrap">
        <Waiting {committee} />
        {@render yourMoves()}
      </div>
    </div>
  </footer>
{/if}

<Modal bind:open={readingAct} title="The record" wide><Act id={committee.id} /></Modal>

<style>
  /* The record fades out as it scrolls under the steps. */
  header.page {
    z-index: 1;
    box-shadow: 0 4px 4px var(--paper);
    gap: 4px;
    width: 100%;
    padding-block: clamp(10px, 2vh, 28px) 10px;
  }

  h1 {
    display: -webkit-box;
    margin-bottom: 8px;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    font-size: clamp(19px, 1.8vw, 24px);
    line-height: 1.3;
  }

  .record {
    gap: 14px;
    padding-block: 6px 24px;
  }

  .move {
    padding: 20px;
    border-color: var(--accent);
    scroll-margin: 16px;
  }

  footer {
    position: relative;
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 60vh;
    border-top: 1px solid var(--line);
    background: var(--card);
  }

  footer .page {
    width: 100%;
    padding-block: 10px;
    overflow-y: auto;
  }

  footer .request {
    padding-bottom: 0;
  }

  .awaited {
    flex: none;
    max-height: 30vh;
  }
</style>
