<script lang="ts">
  import type { Letter } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Copyable from "../kit/Copyable.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { clock } from "../kit/words";
  import Compose from "./Compose.svelte";
  import { badge, citation, HOLDS, quotation, writer } from "./words";

  /** With no `address`, the road is disconnected and nothing can be sent. */
  type Props = { letters: Letter[]; address?: string; own?: string };
  const { letters, address, own }: Props = $props();
  const city = getCity();

  const sorting = new Attempt();
  let answering = $state<string>();
  let citing = $state<Letter>();
  const lastTheirs = $derived(letters.findLast(({ incoming }) => incoming));

  const sort = (command: "letter.pass" | "letter.dismiss", { id }: Letter) =>
    sorting.run(() => city.call(command, { which: id }));
</script>

<ol class="plain card stack">
  {#each letters as letter (letter.id)}
    {const { id, incoming, state, hold, remark } = $derived(letter)}
    {const waits = $derived(state === "held" || (state === "passed" && city.ownerChairs))}
    <li class={["stack tight", { incoming, waits }]}>
      <div class="row">
        <span class="label">{writer(letter, own)}</span>
        <span class="muted small grow">{clock(letter.sentAt)}</span>
        <Pill {...badge(letter, city.ownerChairs)} />
      </div>
      <p class="typed" dir="auto">{letter.text}</p>
      {#if remark}
        <div class="excerpt remark">
          <p class="eyebrow">Your chair, to you</p>
          <Markdown text={remark} />
        </div>
      {/if}
      {#if state === "held" && hold && !city.ownerChairs}
        <p class="muted small">{HOLDS[hold]}</p>
      {/if}
      {#if incoming}
        <div class="row wrap actions">
          {#if address && !city.ownerChairs && (state === "held" || state === "dismissed")}
            <button
              {@attach meant}
              class={["button small", { primary: waits }]}
              onclick={() => sort("letter.pass", letter)}
            >
              Pass to the chair
            </button>
          {/if}
          {#if address && answering !== id && (waits || letter === lastTheirs)}
            <button class="button small" onclick={() => (answering = id)}>Reply</button>
          {/if}
          {#if waits}
            <button
              {@attach meant}
              class="button small"
              onclick={() => sort("letter.dismiss", letter)}
            >
              Put away
            </button>
          {/if}
          <button class="button small quiet" onclick={() => (citing = letter)}>
            Use as evidence
          </button>
        </div>
      {/if}
      {#if address && answering === id}
        <Compose {address} label="Your reply" replyTo={id} onsent={() => (answering = undefined)} />
      {/if}
    </li>
  {/each}
</ol>
<Problem error={sorting.error} />

<Modal
  bind:open={() => citing !== undefined, () => (citing = undefined)}
  title="Use this letter as evidence"
>
  {#if citing}
    <p>
      Press Copy, and paste into a committee’s background or evidence. The words come with a
      reference to this letter. Members cannot open the letter, so quote what they need. In
      evidence, City Hall checks those words and keeps an excerpt.
    </p>
    <Copyable text={citation(citing)} shown={quotation(citing)} />
    {#if !citing.cleared}
      <p class="muted small">Until you pass the letter to the chair, only you can cite it.</p>
    {/if}
  {/if}
</Modal>

<style>
  ol.card {
    gap: 16px;
    padding: 14px 16px;
  }

  li {
    padding-left: 12px;
    border-left: 3px solid var(--accent);
  }

  .incoming {
    border-color: var(--edge);
  }

  .waits {
    border-color: var(--warn-line);
  }

  .remark {
    max-height: none;
    white-space: normal;
  }

  .actions {
    gap: 6px;
    margin-block: 4px;
  }
</style>
