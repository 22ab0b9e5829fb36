<script lang="ts">
  import type { Snippet } from "svelte";
  import type { MemoryItem } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";

  /** `children` says whom it is for. */
  const { memory, children }: { memory: MemoryItem; children: Snippet } = $props();
  const city = getCity();

  const answering = new Attempt();
  const answer = (command: "memory.accept" | "memory.delete") =>
    answering.run(() => city.call(command, { memoryId: memory.id }));
  const title = $derived(`${city.nameOf(memory.by)} would like to remember this`);
</script>

<article class="card warn stack" aria-label={title}>
  <p class="label">{title}</p>
  <p class="typed" dir="auto">{memory.text}</p>
  {#if memory.corrects}<p class="small">It would take the place of “{memory.corrects}”</p>{/if}
  <p class="small">
    These may not be your own words: they could come from a document, a letter or another agent.
    Nobody is told them unless you agree.
  </p>
  {@render children()}
  <div class="row">
    <button
      {@attach meant}
      class="button primary"
      disabled={answering.busy}
      onclick={() => answer("memory.accept")}
    >
      Remember it
    </button>
    <button
      {@attach meant}
      class="button"
      disabled={answering.busy}
      onclick={() => answer("memory.delete")}
    >
      Discard
    </button>
  </div>
  <Problem error={answering.error} />
</article>
