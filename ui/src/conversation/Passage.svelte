<script lang="ts">
  import ChangeCard from "../changes/ChangeCard.svelte";
  import { getCity, OWNER } from "../city/city";
  import CommitteeCard from "../committee/CommitteeCard.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import Problem from "../kit/Problem.svelte";
  import { moment } from "../kit/words";
  import type { Passage } from "./entries";
  import ToolActivity from "./ToolActivity.svelte";

  const { entry, tools }: Passage = $props();
  const city = getCity();

  const body = $derived(entry.body);
</script>

{#if body.type === "said"}
  <Markdown text={body.text} />
{:else if body.type === "tool"}
  <ToolActivity {tools} />
{:else if body.type === "committee"}
  <CommitteeCard id={body.deliberationId} />
{:else if body.type === "changed"}
  <ChangeCard changeId={body.changeId} files={body.files} />
{:else if body.type === "failed"}
  <Problem error={body.error} />
{:else if body.type === "notice"}
  <p class="notice muted small">{body.text}</p>
{:else if body.kind === "question"}
  <div class="question" title={moment(entry.at)}>
    {#if body.from !== OWNER}<p class="eyebrow">{city.nameOf(body.from)}</p>{/if}
    <p class="typed">{body.text}</p>
  </div>
{:else}
  <details>
    <summary class="muted small">
      {body.kind === "answer" ? `${city.nameOf(body.from)} answered` : "News from a committee"}
    </summary>
    <div class="card"><Markdown text={body.text} /></div>
  </details>
{/if}

<style>
  .question {
    justify-self: end;
    max-width: 82%;
    padding: 10px 14px;
    border-radius: 14px 14px 4px;
    background: var(--accent-soft);
  }

  .notice {
    text-align: center;
  }

  summary {
    width: fit-content;
  }

  .card {
    margin-top: 6px;
  }
</style>
