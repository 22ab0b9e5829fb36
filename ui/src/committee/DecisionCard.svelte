<script lang="ts">
  import type { Decision, Deliberation } from "../bus/protocol.generated";
  import CitedMarkdown from "../citations/CitedMarkdown.svelte";
  import Doubts from "../citations/Doubts.svelte";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Pill from "../kit/Pill.svelte";
  import { listed } from "../kit/words";
  import { verifierOf } from "./committee";
  import Facts from "./Facts.svelte";
  import { STATUS } from "./words";

  const { committee, decision }: { committee: Deliberation; decision: Decision } = $props();
  const city = getCity();

  const nameOf = (actor: string) => city.nameOf(actor, committee.names);
  const { submission, verification } = $derived(decision);
  const failed = $derived(verification?.result === "fail");
  const status = $derived(
    verification ? (failed ? "verification_failed" : "verified") : committee.status,
  );
</script>

<section class={["card stack", { failed }]} aria-label="Decision">
  <header class="row">
    <h3 class="grow outcome">{decision.outcome}</h3>
    {#if decision.taskId}
      <a class="small" href={city.href("tasks", decision.taskId)}>Its task</a>
    {/if}
    <Pill {...STATUS[status]} />
  </header>
  <Doubts citations={decision.citations.filter((it) => decision.outcome.includes(it.reference))} />
  <CitedMarkdown text={decision.rationale} />
  <div class="columns">
    {#if committee.brief.authority === "execute"}
      <Facts title="Carried out by" of={nameOf(decision.executor)} />
    {/if}
    <Facts title="Checked by" of={nameOf(verifierOf(decision))} />
    <Facts title="Who still disagrees" of={decision.dissent} />
    <Facts title="Decide again if" of={decision.reopenIf} />
  </div>
  <details>
    <summary class="muted small">Evidence and options</summary>
    <div class="columns more">
      <Facts
        title="Evidence"
        of={decision.selectedEvidence}
        citations={decision.citations}
        by={decision.decidedBy}
      />
      <Facts
        title="Whose evidence decided it"
        of={listed(decision.decisiveContributors.map(nameOf))}
      />
      <Facts title="Turned down" of={decision.rejectedOptions} />
      <Facts title="Responsible" of={nameOf(decision.owner)} />
      <Facts title="To be checked" of={decision.verificationQuestion} />
      {#if !verification}
        <Facts title="If it passes, it closes with" of={decision.closingWords ?? ""} />
      {/if}
    </div>
  </details>

  {#if submission}
    <div class="part stack">
      <h3 class="row">
        <Avatar actor={submission.submittedBy} />
        {nameOf(submission.submittedBy)} handed in the work
      </h3>
      <CitedMarkdown text={submission.summary} />
      <div class="columns">
        <Facts title="Files" of={submission.files} />
        <Facts
          title="Evidence"
          of={submission.evidence}
          citations={submission.citations}
          by={submission.submittedBy}
        />
      </div>
    </div>
  {/if}

  {#if verification}
    <div class="part stack">
      <h3 class="row">
        <Avatar actor={verification.verifiedBy} />
        {nameOf(verification.verifiedBy)} checked it, and it {failed ? "failed" : "passed"}
      </h3>
      <p class="muted typed">{decision.verificationQuestion}</p>
      <div class="columns">
        <Facts
          title="What was checked"
          of={verification.checks}
          citations={verification.citations}
          by={verification.verifiedBy}
        />
        <Facts
          title="Evidence"
          of={verification.evidence}
          citations={verification.citations}
          by={verification.verifiedBy}
        />
        <Facts title="Risks that remain" of={verification.residualRisks} />
      </div>
    </div>
  {/if}
</section>

<style>
  section {
    border-color: var(--accent);
  }

  .failed {
    border-color: var(--bad);
  }

  .outcome {
    font-size: 16px;
  }

  .more {
    margin-top: 8px;
  }

  .part {
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }

  .part h3 {
    font-size: 14px;
  }

  .columns:not(:has(*)) {
    display: none;
  }
</style>
