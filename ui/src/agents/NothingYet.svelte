<script lang="ts">
  import Markdown from "../kit/Markdown.svelte";
  import { meant } from "../kit/meant";
  import { engineOf, isFree, type Engine } from "../machine/engine";
  import Install from "../machine/Install.svelte";
  import { getMachine } from "../machine/machine.svelte";

  let { engine = $bindable() }: { engine: Engine } = $props();
  const machine = getMachine();

  const ADVICE =
    "**We recommend a Claude plan.** Its price is fixed, and City Hall is tested most with its AI app.  " +
    "[Get one from Anthropic](https://claude.com/pricing), then sign in below.";
  const opencode = $derived(machine.named("opencode"));
  const free = $derived(opencode?.models.find(({ id }) => isFree(id)));
</script>

<div class="small"><Markdown text={ADVICE} /></div>
<details open={isFree(engine.model)}>
  <summary class="small">Or try it for free first</summary>
  <div class="stack">
    <p class="small">
      OpenCode hosts free models that need no account.
      <strong>What they are sent may be used to train them</strong>, so give them nothing
      confidential.
    </p>
    {#if isFree(engine.model)}
      <button
        type="button"
        class="button"
        onclick={() => (engine = engineOf({ runtime: "claude" }))}
      >
        Use a Claude plan after all
      </button>
    {:else if free}
      <button
        {@attach meant}
        type="button"
        class="button"
        onclick={() => (engine = engineOf({ runtime: "opencode", model: free.id }))}
      >
        Use a free model
      </button>
    {:else if opencode && !opencode.version && opencode.readiness !== "unchecked"}
      <Install status={opencode} />
    {:else if opencode?.version}
      <p class="muted small">OpenCode lists no free model at the moment.</p>
    {/if}
  </div>
</details>
