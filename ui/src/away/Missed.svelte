<script lang="ts">
  import type { Away, ConversationId, Slug } from "../bus/protocol.generated";
  import ChangeCard from "../changes/ChangeCard.svelte";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import { isChat } from "../city/conversations";
  import { namesIn } from "../city/paths";
  import { STATUS } from "../committee/words";
  import { hrefOfConversation } from "../conversation/address";
  import Pill from "../kit/Pill.svelte";
  import { told as toldOf } from "../kit/told";
  import { clock, counted, plain } from "../kit/words";
  import { used } from "./words";

  const FEW_CHANGES = 5;

  const { away, onleave }: { away: Away; onleave: () => void } = $props();
  const city = getCity();
  let shownChanges = $state(FEW_CHANGES);

  const { answers, decisions, changes, failures } = $derived(away);
  const talk = (agent: Slug, conversation: ConversationId) =>
    isChat(conversation)
      ? hrefOfConversation(city, agent, conversation)
      : city.href("agent", agent);
</script>

{#snippet told(agent: Slug, deed: string, words: string, to: string)}
  <a class="card row" href={to} onclick={onleave}>
    <Avatar actor={agent} />
    <span class="grow">
      <strong>{city.nameOf(agent)} {deed}</strong>
      <span class="words muted small">{words}</span>
    </span>
  </a>
{/snippet}

<p class="muted small">
  Since {clock(away.since)} ·
  <a href={city.href("usage")} onclick={onleave}>{used(away.spend)}</a>
</p>

{#if failures.length > 0}
  <section class="stack tight">
    <h3 class="eyebrow">What went wrong</h3>
    {#each failures as { agent, conversation, deliberationId, error } (agent)}
      {const to = $derived(
        deliberationId ? city.href("committee", deliberationId) : talk(agent, conversation),
      )}
      {@render told(agent, "could not finish", toldOf(error, namesIn(city)).message, to)}
    {/each}
  </section>
{/if}

{#if answers.length > 0}
  <section class="stack tight">
    <h3 class="eyebrow">Answers</h3>
    {#each answers as { agent, conversation, excerpt } (agent + conversation)}
      {@render told(agent, "answered", plain(excerpt), talk(agent, conversation))}
    {/each}
  </section>
{/if}

{#if decisions.length > 0}
  <section class="stack tight">
    <h3 class="eyebrow">Decisions</h3>
    {#each decisions as { id, question, outcome, status } (id)}
      <a class="card row" href={city.href("committee", id)} onclick={onleave}>
        <span class="grow">
          <strong class="words">{question}</strong>
          {#if status !== "cancelled"}<span class="words muted small">{outcome}</span>{/if}
        </span>
        <Pill {...STATUS[status]} />
      </a>
    {/each}
  </section>
{/if}

{#if changes.length > 0}
  <section class="stack tight">
    <h3 class="eyebrow">Changed files</h3>
    {#each changes.slice(0, shownChanges) as { id, agent, files, endedAt } (id)}
      <p class="muted small">{city.nameOf(agent)}, {clock(endedAt)}</p>
      <ChangeCard changeId={id} {files} />
    {/each}
    {#if changes.length > shownChanges}
      <button class="button small" onclick={() => (shownChanges = changes.length)}>
        Show {counted(changes.length - shownChanges, "earlier change")}
      </button>
    {/if}
  </section>
{/if}

<style>
  a.card {
    padding: 9px 12px;
  }

  .words {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
