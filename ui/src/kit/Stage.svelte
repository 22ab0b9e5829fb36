<script lang="ts">
  import type { Snippet } from "svelte";

  /** One question of several, with buttons that stay in view below it. */
  type Props = {
    question: string;
    help: string;
    top: Snippet;
    children: Snippet;
    buttons: Snippet;
  };
  const { question, help, top, children, buttons }: Props = $props();

  // A screen reader hears the new question, unless a field has already asked for the focus.
  function announce(heading: HTMLElement) {
    const stage = heading.closest(".scroll");
    stage?.scrollTo(0, 0);
    (stage?.querySelector<HTMLElement>("[data-first]") ?? heading).focus({ preventScroll: true });
  }
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    {@render top()}
    <header class="stack tight">
      {#key question}<h1 tabindex="-1" {@attach announce}>{question}</h1>{/key}
      <p class="muted">{help}</p>
    </header>
    {@render children()}
  </div>
</div>
<footer class="page narrow row">{@render buttons()}</footer>

<style>
  .scroll > .page {
    padding-block: clamp(20px, 6vh, 56px) 12px;
  }

  /* What goes on below the buttons fades out, rather than being cut. */
  .scroll {
    mask-image: linear-gradient(to top, transparent, #000 12px);
  }

  h1 {
    outline: none;
  }

  footer {
    width: 100%;
    padding-block: 12px clamp(16px, 5vh, 48px);
  }
</style>
