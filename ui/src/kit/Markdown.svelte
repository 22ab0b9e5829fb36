<script lang="ts">
  import { on } from "svelte/events";
  import { host } from "../host";
  import { Attempt } from "./attempt.svelte";
  import type { Marker } from "./markdown";
  import MarkdownPiece from "./MarkdownPiece.svelte";
  import { Cutter } from "./pieces";
  import Problem from "./Problem.svelte";

  type Props = {
    text: string;
    /** Of a long text, draw only what is near the view. */
    lazy?: boolean;
    /** Finds the citations in it, which can then be pressed. */
    marker?: Marker;
    onmark?: (key: string) => void;
  };
  const { text, lazy = false, marker, onmark }: Props = $props();

  const SHORT_PIECES = 3;

  const opening = new Attempt();
  const cutter = new Cutter();
  const source = $derived(text);
  const pieces = $derived(cutter.pieces(source));
  // The end is always drawn, since that is where text streams in and a conversation opens.
  const lazyBefore = $derived(lazy && pieces.length > SHORT_PIECES ? pieces.length - 2 : 0);

  function follow(event: MouseEvent) {
    const target = event.target instanceof Element && event.target.closest("a[href], button");
    if (target instanceof HTMLAnchorElement) {
      event.preventDefault();
      void opening.run(() => host.openLink(target.href));
    } else if (target instanceof HTMLButtonElement) onmark?.(target.value);
  }
</script>

<div class="markdown" {@attach (element) => on(element, "click", follow)}>
  {#each pieces as piece, index (index)}
    <MarkdownPiece text={piece.text} literal={piece.literal} {marker} lazy={index < lazyBefore} />
  {/each}
</div>
<Problem error={opening.error} />

<style>
  .markdown {
    min-width: 0;
    line-height: 1.6;
  }

  .markdown :global {
    > div + div {
      margin-top: 0.65em;
    }

    :is(p, ul, ol, pre, table, blockquote, hr):not(:first-child) {
      margin-top: 0.65em;
    }

    :is(h1, h2, h3, h4, h5, h6):not(:first-child) {
      margin-top: 1.3em;
    }

    h1 {
      font-size: 20px;
    }

    h2 {
      font-size: 17px;
    }

    :is(ul, ol) {
      padding-left: 1.5em;
    }

    a:not([href]) {
      color: inherit;
    }

    code {
      padding: 1px 5px;
      border-radius: 5px;
      background: var(--sunk);
    }

    code:has(> .citation:only-child) {
      padding: 0;
      background: none;
      font: inherit;
    }

    pre {
      overflow-x: auto;
      padding: 10px 12px;
      border-radius: 8px;
      background: var(--sunk);
    }

    pre code {
      padding: 0;
    }

    blockquote {
      padding-left: 12px;
      border-left: 3px solid var(--line);
    }

    table {
      display: block;
      overflow-x: auto;
      border-collapse: collapse;
    }

    :is(th, td) {
      padding: 5px 12px;
      border: 1px solid var(--line);
    }

    th:not([align]) {
      text-align: start;
    }

    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }
  }
</style>
