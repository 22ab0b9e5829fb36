<!-- An agent's Markdown, with a mark on each citation and figure. -->
<script lang="ts">
  import type { Actor, Citation } from "../bus/protocol.generated";
  import Markdown from "../kit/Markdown.svelte";
  import Modal from "../kit/Modal.svelte";
  import { getNames } from "../kit/names";
  import Doubts from "./Doubts.svelte";
  import Evidence from "./Evidence.svelte";
  import { marksIn, titleOf } from "./marks";
  import { getCitations } from "./steps";

  type Props = {
    text: string;
    /** Those of the page's record, unless given. */
    citations?: Citation[];
    by?: Actor;
    lazy?: boolean;
    /** Finds the files that it names, which `onopen` is given when one is pressed. */
    pattern?: RegExp;
    onopen?: (reference: string) => void;
  };
  const { text, citations: given, by, lazy, pattern, onopen }: Props = $props();
  const names = getNames();
  const lookUp = getCitations();

  const NONE: Citation[] = [];
  const citations = $derived.by(() => {
    const own = (given ?? lookUp(text, by)).filter(({ reference }) => text.includes(reference));
    // The same list, so that text which is streaming in is not all drawn again.
    return own.length > 0 ? own : NONE;
  });
  const marker = $derived.by(() => {
    const known = [citations, pattern, names] as const;
    return (text: string) => marksIn(text, ...known);
  });
  let opened = $state.raw<Citation>();

  function open(key: string) {
    opened = citations[Number(key)];
    if (!opened) onopen?.(key);
  }
</script>

<Markdown {text} {lazy} {marker} onmark={open} />
<Doubts {citations} />
{#if opened}
  <Modal bind:open={() => true, () => (opened = undefined)} title={titleOf(opened, names)} wide>
    {#if opened}<Evidence citation={opened} {by} />{/if}
  </Modal>
{/if}
