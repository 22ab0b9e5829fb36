<!-- In a conversation: that the agent kept a memory, or would like to. -->
<script lang="ts">
  import Brain from "@lucide/svelte/icons/brain";
  import { reachOf } from "../city/agents";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import WaitingMemory from "./WaitingMemory.svelte";

  const { id }: { id: string } = $props();
  const city = getCity();

  const all = city.live((ask) => ask("memory.list", {}));
  const memory = $derived(all.value?.find((it) => it.id === id));
  const undoing = new Attempt();
  const undo = () => undoing.run(() => city.call("memory.undo", { memoryId: id }));
</script>

{#if memory?.waiting}
  <WaitingMemory {memory}><p class="small">{reachOf(city, memory.agent)}</p></WaitingMemory>
{:else if memory}
  <section class="card row" aria-label="Remembered">
    <Brain size={18} />
    <div class="stack tight grow">
      <p dir="auto"><a class="label" href={city.href("memory")}>Remembered</a> {memory.text}</p>
      <p class="muted small">
        {reachOf(city, memory.agent)}{#if memory.corrects}, in place of “{memory.corrects}”{/if}
      </p>
    </div>
    <button {@attach meant} class="button small" disabled={undoing.busy} onclick={undo}>
      Undo
    </button>
  </section>
{:else if all.value}
  <p class="muted small">What was to be remembered here has since been removed or corrected.</p>
{/if}
<Problem error={undoing.error ?? all.error} />
