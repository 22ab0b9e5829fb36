<script lang="ts">
  import { onMount, untrack } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Composer from "../conversation/Composer.svelte";
  import { MAIN } from "../conversation/ids";
  import Trouble from "../conversation/Trouble.svelte";
  import Working from "../conversation/Working.svelte";
  import Problem from "../kit/Problem.svelte";
  import { LEAVE_KEY, LiveScreen } from "./screen.svelte";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const screen = untrack(() => new LiveScreen(city, agent.slug));

  let glass: HTMLElement;
  let note: HTMLElement;
  onMount(() => screen.show(glass, () => note.focus()));

  const sealed = $derived(screen.error?.code === "sealed");
</script>

<div class="terminal-page">
  <section class="frame" aria-label="Terminal">
    <div class="glass" bind:this={glass}></div>
  </section>
  <p class="muted small" tabindex="-1" bind:this={note}>
    {#if sealed}
      <strong>Sealed.</strong> It holds a view for a committee, so its screen is hidden until the reveal.
    {:else if screen.running}
      Click the terminal to type into it. {LEAVE_KEY} leaves it.
    {:else}
      Its program is not running. A message starts it.
    {/if}
  </p>
  {#if !sealed}<Problem error={screen.error} retry={screen.refresh} />{/if}
  {#if agent.trouble && !agent.turn}<Trouble {agent} />{/if}
  <Working {agent} here={MAIN} />
  <Composer {agent} />
</div>

<style>
  .terminal-page {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 8px;
    min-height: 0;
    padding: 16px 24px 20px;
  }

  /* Programs choose their colours for a dark screen, so it is dark in both themes. */
  .frame {
    position: relative;
    flex: 1;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: #121210;
  }

  .frame:focus-within {
    outline: 2px solid var(--accent);
  }

  .glass {
    position: absolute;
    inset: 10px 4px 10px 12px;
    overflow: hidden;
    background: inherit;
    color: #edeae2;
    font-family: var(--mono);
  }

  .glass :global(.xterm .xterm-viewport) {
    background: none;
  }
</style>
