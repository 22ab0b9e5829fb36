<!-- Plain text, with a mark on each citation and figure. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Actor, Citation } from "../bus/protocol.generated";
  import { closingOf, openingOf } from "../kit/brackets";
  import Modal from "../kit/Modal.svelte";
  import { getNames } from "../kit/names";
  import Evidence from "./Evidence.svelte";
  import { isLetter, marksIn, reasonOf, titleOf } from "./marks";
  import { getCitations } from "./steps";

  type Props = {
    text: string;
    /** Those of the page's record, unless given. */
    citations?: Citation[];
    by?: Actor;
    /** Draws the text between the citations. */
    between?: Snippet<[string]>;
  };
  const { text, citations: given, by, between = plain }: Props = $props();
  const names = getNames();
  const lookUp = getCitations();

  const citations = $derived(given ?? lookUp(text, by));
  const marks = $derived(marksIn(text, citations, undefined, names));
  const hugged = $derived.by(() => {
    let to = 0;
    return marks.map((mark, index) => {
      const from = to;
      const closing = closingOf(text.slice(mark.end, marks[index + 1]?.start));
      to = mark.end + closing.length;
      return { ...mark, from, to, closing, opening: openingOf(text.slice(from, mark.start)) };
    });
  });
  let opened = $state<string>();
  let previewing = $state(false);
  const shown = $derived(citations[Number(opened)]);
</script>

{#snippet plain(text: string)}<span class="typed">{text}</span>{/snippet}

<!-- prettier-ignore -->
<p dir="auto">{#each hugged as { start, from, opening, closing, label, verdict, title, key } (start)}{@render between(text.slice(from, start - opening.length))}<span class="hugged">{opening}<button
      class={["citation", verdict?.tone]}
      aria-expanded={opened === key}
      {title}
      onclick={() => (opened = opened === key ? undefined : key)}
    >{label} {#if verdict?.text}<b>{verdict.text}</b>{/if}</button
    >{closing}</span>{/each}{@render between(text.slice(hugged.at(-1)?.to ?? 0))}</p>
{#if shown}
  <p class="excerpt" dir="auto">{shown.found ? shown.excerpt : reasonOf(shown)}</p>
  {#if shown.figure || (shown.found && !isLetter(shown.reference))}
    <button class="small label show" onclick={() => (previewing = true)}>
      {shown.figure ? "Show what is behind it" : "Show it in the file"}
    </button>
    <Modal bind:open={previewing} title={titleOf(shown, names)} wide>
      <Evidence citation={shown} {by} />
    </Modal>
  {/if}
{/if}

<style>
  .show {
    justify-self: start;
    color: var(--accent);
  }

  .excerpt {
    margin-block: 4px;
  }
</style>
