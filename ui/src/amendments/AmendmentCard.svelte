<script lang="ts">
  import type {
    Amendment,
    AmendmentRuling,
    AmendmentStatus,
    Assent,
  } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Backlinks from "../handoffs/Backlinks.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import { meant } from "../kit/meant";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { reveal } from "../kit/reveal";
  import { type Badge, listed, moment } from "../kit/words";
  import Change from "./Change.svelte";

  const STATUS: Record<AmendmentStatus, Badge> = {
    proposed: { text: "Being voted on", tone: "accent" },
    ratified: { text: "In force", tone: "good" },
    rejected: { text: "Rejected", tone: "plain" },
    expired: { text: "Expired", tone: "plain" },
    repealed: { text: "Undone", tone: "plain" },
  };
  const ASSENT: Record<Assent, string> = {
    agree: "agrees",
    disagree: "disagrees",
    abstain: "abstains",
    request_changes: "asks for changes",
  };

  const { amendment, chosen }: { amendment: Amendment; chosen: boolean } = $props();
  const city = getCity();
  const ruling = new Attempt();
  const { id, status, awaited, responses, needsOwner } = $derived(amendment);

  let repealing = $state(false);

  const send = (it: AmendmentRuling) =>
    city.call("amendment.rule", { amendmentId: id, ruling: it });
  const rule = (it: AmendmentRuling) => () => ruling.run(() => send(it));
</script>

<li class={["card stack", { warn: needsOwner }]} {@attach chosen && reveal}>
  <div class="stack tight">
    <div class="row">
      <h3 class="grow">{amendment.title}</h3>
      <Pill {...STATUS[status]} />
    </div>
    <p class="muted small">{city.nameOf(amendment.proposedBy)}, {moment(amendment.proposedAt)}</p>
  </div>
  <p class="typed">{amendment.reason}</p>
  <Change diff={amendment.diff} />
  {#each responses as { agent, response, reason, verified } (agent)}
    <p class="small typed">
      <strong>{city.nameOf(agent)} {ASSENT[response]}.</strong>
      {reason}
      {#if !verified}<span class="muted">This was found in a file, and is not counted.</span>{/if}
    </p>
  {/each}
  <p class="muted small">
    {amendment.outcome || `${amendment.quorum} must agree by ${moment(amendment.expiresAt)}.`}
    {#if awaited.length > 0}Waiting for {listed(awaited.map((it) => city.nameOf(it)))}.{/if}
  </p>
  <Backlinks target={id} />
  <Problem error={ruling.error} />
  {#if status === "proposed"}
    <div><button {@attach meant} class="button small" onclick={rule("reject")}>Reject</button></div>
  {:else if status === "ratified"}
    <div class="row">
      {#if needsOwner}<button {@attach meant} class="button small primary" onclick={rule("keep")}>
          Keep it
        </button>{/if}
      <button class="button small" onclick={() => (repealing = true)}>Undo it…</button>
    </div>
  {/if}
</li>

<Confirm
  bind:open={repealing}
  title="Undo this change to the rules?"
  yes="Undo the change"
  no="Leave it in force"
  onconfirm={() => send("repeal")}
>
  <p>
    “{amendment.title}” leaves the city rules. To bring it back takes a new vote, or your own edit.
  </p>
</Confirm>
