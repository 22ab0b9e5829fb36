<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Actor, Submission, Task, TaskSettlement } from "../bus/protocol.generated";
  import CitedMarkdown from "../citations/CitedMarkdown.svelte";
  import { ofEveryField } from "../citations/steps";
  import Avatar from "../city/Avatar.svelte";
  import { getCity, OWNER } from "../city/city";
  import Facts from "../committee/Facts.svelte";
  import Pill from "../kit/Pill.svelte";
  import { clock, type Badge } from "../kit/words";
  import Criteria from "./Criteria.svelte";
  import { REVIEWED } from "./words";

  /** All that has happened to a task, oldest first. */
  const { task }: { task: Task } = $props();
  const city = getCity();

  const plan = $derived(task.assignment?.plan);

  function verdict({ result, quality }: TaskSettlement): Badge {
    const text = [result === "pass" ? "Passed" : "Failed", quality && `${quality} of 5`];
    return { text: text.filter(Boolean).join(" · "), tone: result === "pass" ? "good" : "bad" };
  }
</script>

{#snippet entry(by: Actor, deed: string, at: string, body: Snippet, badge?: Badge)}
  <article class="card stack" aria-label="{city.nameOf(by)} {deed}">
    <header class="row">
      <Avatar actor={by} size={22} />
      <h3 class="grow">
        {city.nameOf(by)}
        {deed} <span class="muted small when">{clock(at)}</span>
      </h3>
      {#if badge}<Pill {...badge} />{/if}
    </header>
    {@render body()}
  </article>
{/snippet}

{#snippet handedIn(it: Submission)}
  {#snippet body()}
    <CitedMarkdown text={it.summary} citations={ofEveryField(it.citations)} by={it.submittedBy} />
    <Facts title="Files" of={it.files} />
    <Facts title="Evidence" of={it.evidence} citations={it.citations} by={it.submittedBy} />
  {/snippet}
  {@render entry(it.submittedBy, "handed it in", it.submittedAt, body)}
{/snippet}

{#snippet scored(it: TaskSettlement, outcome: string)}
  {#snippet body()}
    {#if !it.verified}
      <p class="muted">
        Nobody else has checked this score. It is the agent’s own, or was read from a file.
      </p>
    {/if}
    {#if outcome}<CitedMarkdown text={outcome} />{/if}
    {#if it.result === "fail" && it.criteria.length > 0}<Criteria of={it.criteria} />{/if}
    <Facts
      title="Evidence"
      of={it.evidence}
      citations={it.citations}
      by={task.owner ?? undefined}
    />
    <Facts title="What worked" of={it.whatWorked} />
    <Facts title="What went wrong" of={it.whatBit} />
    <Facts title="Lesson for next time" of={it.lesson} />
  {/snippet}
  {const deed = $derived(it.evidence.length > 0 ? "checked it" : "scored it")}
  {@render entry(it.scoredBy, deed, it.at, body, verdict(it))}
{/snippet}

{#each task.reviews as review, index (index)}
  {#snippet body()}
    <Facts title="The plan of {city.nameOf(review.agent)}" of={review.plan} />
    <Facts title="What it gets right" of={review.strengths} />
    <Facts title="What it may miss" of={review.gaps} />
    {#if review.weaker}
      <p class="muted small">
        This is a weaker review: the two are not known to run on different makers’ models, so they
        may share blind spots.
      </p>
    {/if}
  {/snippet}
  {@render entry(review.reviewer, "reviewed the plan", review.at, body, REVIEWED[review.decision])}
{/each}

{#if task.owner && task.assignment?.claimedAt && plan && plan !== task.reviews.at(-1)?.plan}
  {#snippet body()}<CitedMarkdown text={plan} />{/snippet}
  {@render entry(task.owner, "made a plan", task.assignment.claimedAt, body)}
{/if}

{#each task.tries as { submission, check, reason, returnedBy, returnedAt }, index (index)}
  {#if submission}{@render handedIn(submission)}{/if}
  {#if check}{@render scored(check, submission ? "" : check.outcome)}{/if}
  {#if reason}
    {#snippet body()}
      {#if returnedBy === OWNER}
        <p class="typed">{reason}</p>
      {:else}
        <p>A standing check did not pass.</p>
        <details>
          <summary class="small">Details</summary>
          <pre class="excerpt">{reason}</pre>
        </details>
      {/if}
    {/snippet}
    {@render entry(returnedBy, "sent it back", returnedAt, body)}
  {/if}
{/each}

{#if task.submission}{@render handedIn(task.submission)}{/if}
{#if task.settlement}
  {@render scored(task.settlement, task.submission ? "" : task.settlement.outcome)}
{/if}
{#if task.abandonedReason}
  <article class="card"><Facts title="Why it was dropped" of={task.abandonedReason} /></article>
{/if}

<style>
  .when {
    margin-left: 6px;
    font-weight: 400;
  }
</style>
