<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { MAIN } from "../city/conversations";
  import Problem from "../kit/Problem.svelte";
  import { LEAVE_KEY } from "../terminal/draw";
  import Glass from "../terminal/Glass.svelte";
  import Composer from "./Composer.svelte";
  import { LiveScreen } from "./screen.svelte";
  import Trouble from "./Trouble.svelte";
  import Working from "./Working.svelte";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const screen = untrack(() => new LiveScreen(city, agent.slug));

  let note: HTMLElement;
  const show = (glass: HTMLElement) => untrack(() => screen.show(glass, () => note.focus()));

  const sealed = $derived(screen.error?.code === "sealed");
</script>

<div class="terminal-page">
  <Glass {show} />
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
</style>
