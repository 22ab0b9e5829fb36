<script lang="ts">
  import { flushSync, untrack } from "svelte";
  import { render, type Marker } from "./markdown";
  import type { Piece } from "./pieces";

  type Props = Piece & {
    marker?: Marker;
    /** Whether to draw it only while it is near the view. */
    lazy: boolean;
  };
  const { text, literal, marker, lazy }: Props = $props();

  const LINE_PX = 22;
  const LINE_CHARS = 80;

  // One that was drawn until now stays so, until it is known to be far away.
  let near = $state(untrack(() => !lazy));
  let measured = $state<number>();
  const isLazy = $derived(lazy);
  const drawn = $derived(near || !isLazy);
  // These keep text that has not changed from being parsed again.
  const source = $derived(text);
  const isLiteral = $derived(literal);
  const guess = () => Math.max(source.split("\n").length, source.length / LINE_CHARS) * LINE_PX;

  function watch(element: HTMLElement) {
    const box = element.closest(".scroll");
    const observer = new IntersectionObserver(
      (changes) => {
        const isNear = changes.at(-1)?.isIntersecting ?? false;
        if (isNear === near) return;
        const before = element.getBoundingClientRect();
        measured = before.height;
        flushSync(() => (near = isNear));
        // WebKit does not hold the reader's place when something above it changes height.
        if (box && before.top < box.getBoundingClientRect().top) {
          box.scrollTop += element.getBoundingClientRect().bottom - before.bottom;
        }
      },
      { root: box, rootMargin: "100% 0px" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }
</script>

<div style:height={drawn ? undefined : `${measured ?? guess()}px`} {@attach isLazy && watch}>
  <!-- eslint-disable-next-line svelte/no-at-html-tags -- `render` sanitises it -->
  {#if drawn}{@html render({ text: source, literal: isLiteral }, marker)}{/if}
</div>
