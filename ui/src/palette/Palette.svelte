<script lang="ts" module>
  import { Later } from "../kit/later.svelte";

  const finder = new Later(() => import("./Finder.svelte"));
</script>

<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import type { City } from "../bus/protocol.generated";
  import Popup from "../kit/Popup.svelte";
  import { popups } from "../kit/popups";
  import Problem from "../kit/Problem.svelte";

  const { cities }: { cities: City[] } = $props();

  const onMac = navigator.userAgent.includes("Mac OS");
  let open = $state(false);
  // The dialog gives the focus away as it opens, so the field must be there by then.
  const isShown = $derived(open && Boolean(finder.needed ?? finder.error));

  function toggle(event: KeyboardEvent) {
    // On a Mac, Ctrl-K cuts to the end of the line.
    const held = onMac ? event.metaKey : event.ctrlKey;
    if (!held || event.altKey || event.defaultPrevented) return;
    // A layout with no Latin letters still has the key.
    const isK = /^[a-z]$/i.test(event.key) ? /k/i.test(event.key) : event.code === "KeyK";
    if (!isK) return;
    event.preventDefault();
    void popups.load();
    open = !open;
  }
</script>

<svelte:window onkeydown={toggle} />

{#snippet button({ props }: { props: Record<string, unknown> })}
  <button {...props} class="row" aria-keyshortcuts={onMac ? "Meta+K" : "Control+K"}>
    <Search size={16} />
    <span class="grow">Search</span>
    <kbd aria-hidden="true">{onMac ? "⌘K" : "Ctrl K"}</kbd>
  </button>
{/snippet}

<Popup bind:open {button}>
  {#snippet children({ Dialog }, trigger)}
    <Dialog.Root bind:open={() => isShown, (to) => (open = to)}>
      <Dialog.Trigger id={trigger} child={button} />
      <Dialog.Portal>
        <Dialog.Overlay>
          {#snippet child({ props })}<div {...props} class="overlay"></div>{/snippet}
        </Dialog.Overlay>
        <Dialog.Content preventScroll={false} aria-label="Search">
          {#snippet child({ props })}
            <div {...props} class="palette">
              {#if finder.needed}<finder.needed.default
                  {cities}
                  done={() => (open = false)}
                />{:else}<Problem error={finder.error} retry={() => location.reload()} />{/if}
            </div>
          {/snippet}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  {/snippet}
</Popup>

<style>
  button {
    height: 34px;
    padding-inline: 10px;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--card);
    color: var(--muted);
  }

  button:hover {
    border-color: var(--edge);
  }

  kbd {
    font: inherit;
    font-size: 11.5px;
  }

  .overlay {
    position: fixed;
    inset: 0;
    z-index: 30;
    background: rgb(20 18 12 / 0.4);
  }

  .palette {
    position: fixed;
    top: 11vh;
    inset-inline: 0;
    z-index: 30;
    display: flex;
    flex-direction: column;
    width: min(660px, 92vw);
    max-height: min(600px, 78vh);
    border: 1px solid var(--line);
    border-radius: 16px;
    outline: none;
    background: var(--card);
    box-shadow: var(--shadow);
    margin-inline: auto;
  }
</style>
