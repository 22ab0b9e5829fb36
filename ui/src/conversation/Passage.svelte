<script lang="ts">
  import type { Actor, Citation, Slug } from "../bus/protocol.generated";
  import ChangeCard from "../changes/ChangeCard.svelte";
  import CitedMarkdown from "../citations/CitedMarkdown.svelte";
  import { getCity, OWNER } from "../city/city";
  import { namesIn } from "../city/paths";
  import CommitteeCard from "../committee/CommitteeCard.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import { plainly } from "../kit/plainly";
  import Problem from "../kit/Problem.svelte";
  import { moment } from "../kit/words";
  import TurnReceipt from "../receipts/TurnReceipt.svelte";
  import type { Passage } from "./entries";
  import Message from "./Message.svelte";
  import Remembered from "./Remembered.svelte";
  import ToolActivity from "./ToolActivity.svelte";

  type Props = Passage & {
    /** Whose conversation it is. */
    agent: Slug;
    pattern: RegExp;
    /** `by` is the author of the words, if that is another agent. */
    oncite: (reference: string, by?: Actor) => void;
  };
  const { entry, tools, agent, pattern, oncite }: Props = $props();
  const city = getCity();

  const body = $derived(entry.body);
</script>

{#snippet cited({ text, citations }: { text: string; citations?: Citation[] }, by: Actor)}
  <CitedMarkdown
    {text}
    citations={citations ?? []}
    {by}
    {pattern}
    lazy
    onopen={(it) => oncite(it, by)}
  />
{/snippet}

{#if body.type === "said"}
  {@render cited(body, agent)}
{:else if body.type === "remembered"}
  <Remembered id={body.memoryId} />
{:else if body.type === "tool"}
  <ToolActivity {agent} {tools} />
{:else if body.type === "committee"}
  <CommitteeCard id={body.deliberationId} />
{:else if body.type === "changed"}
  <ChangeCard changeId={body.changeId} files={body.files} />
{:else if body.type === "receipt"}
  <TurnReceipt {agent} receipt={body} onopen={oncite} />
{:else if body.type === "failed"}
  <Problem error={body.error} />
{:else if body.type === "notice"}
  <p class="notice muted small">{plainly(body.text, namesIn(city))}</p>
{:else if body.kind === "question" && body.citations?.length}
  <div class="card stack tight">
    <p class="eyebrow">{city.nameOf(body.from)}</p>
    {@render cited(body, body.from)}
  </div>
{:else if body.kind === "question"}
  <Message
    {agent}
    text={body.text}
    attachments={body.attachments}
    from={body.from === OWNER ? undefined : city.nameOf(body.from)}
    title={moment(entry.at)}
    onopen={oncite}
  />
{:else}
  <details>
    <summary class="muted small">
      {#if body.kind === "answer"}
        {city.nameOf(body.from)} answered
      {:else}
        News from {body.kind.startsWith("committee.") ? "a committee" : "the city"}
      {/if}
    </summary>
    <div class="card stack">
      {#if body.kind === "answer"}
        {@render cited(body, body.from)}
      {:else}
        <Markdown text={body.text} lazy />
      {/if}
    </div>
  </details>
{/if}

<style>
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
