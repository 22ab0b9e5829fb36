<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";
  import { popups } from "./popups";
  import Problem from "./Problem.svelte";

  type Props = { open: boolean; title: string; wide?: boolean; children: Snippet };
  let { open = $bindable(), title, wide = false, children }: Props = $props();
  let content = $state<HTMLElement | null>(null);

  const CONTROLS = ".body :is(a, button, summary, input, select, textarea)";
  const TYPED_INTO = "textarea:read-write, input:read-write";

  /** The focus goes to what is marked `data-first`, or to a text field that comes before all else. */
  function focusFirst(event: Event) {
    const leading = content?.querySelector<HTMLElement>(CONTROLS);
    const first =
      content?.querySelector<HTMLElement>("[data-first]") ??
      (leading?.matches(TYPED_INTO) ? leading : null);
    if (first) event.preventDefault();
    first?.focus();
  }

  /** A stray click does not close a dialog that asks for answers. */
  function keepAnswers(event: Event) {
    if (content?.querySelector("input, select, textarea")) event.preventDefault();
  }
</script>

{#if open && popups.needed}
  {const { Dialog } = popups.needed}
  <Dialog.Root bind:open>
    <Dialog.Portal>
      <Dialog.Content
        bind:ref={content}
        preventScroll={false}
        onOpenAutoFocus={focusFirst}
        onInteractOutside={keepAnswers}
      >
        {#snippet child({ props })}
          <div class="overlay">
            <div {...props} class={["modal", { wide }]}>
              <header class="row">
                <Dialog.Title class="grow" level={2}>{title}</Dialog.Title>
                <Dialog.Close class="button quiet" aria-label="Close"><X size={18} /></Dialog.Close>
              </header>
              <div class="body stack loose">{@render children()}</div>
            </div>
          </div>
        {/snippet}
      </Dialog.Content>
    </Dialog.Portal>
  </Dialog.Root>
{:else if open}
  <Problem error={popups.error} retry={() => location.reload()} />
{/if}

<style>
  /* Centred by a transform, text would fall between pixels and blur in WebKit. */
  .overlay {
    position: fixed;
    inset: 0;
    z-index: 20;
    display: grid;
    place-items: center;
    background: rgb(20 18 12 / 0.5);
  }

  .modal {
    display: flex;
    flex-direction: column;
    width: min(560px, 92vw);
    max-height: 90vh;
    border: 1px solid var(--line);
    border-radius: 16px;
    outline: none;
    background: var(--card);
    box-shadow: var(--shadow);
  }

  .wide {
    width: min(840px, 92vw);
  }

  header {
    padding: 12px 14px 12px 24px;
    border-bottom: 1px solid var(--line);
    font-size: 16px;
    font-weight: 650;
  }

  .body {
    position: relative;
    overflow-y: auto;
    padding: 20px 24px 24px;
    border-radius: 0 0 15px 15px;
    scroll-padding-block: 72px;
  }

  /* A form may be taller than a small window, so its buttons stay in view. */
  .body :global(.dialog-foot) {
    position: sticky;
    bottom: -24px;
    margin: 0 -24px -24px;
    padding: 12px 24px;
    border-top: 1px solid var(--line);
    background: var(--card);
  }
</style>
