<script lang="ts">
  import type { MemoryItem } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import MemoryForm from "./MemoryForm.svelte";
  import Origin from "./Origin.svelte";

  const { memory }: { memory: MemoryItem } = $props();
  const city = getCity();

  let doing = $state<"editing" | "deleting">();
  const deleting = new Attempt();
  const remove = () => deleting.run(() => city.call("memory.delete", { memoryId: memory.id }));
</script>

<article class="card stack" aria-label={memory.text}>
  {#if doing === "editing"}
    <MemoryForm {memory} ondone={() => (doing = undefined)} />
  {:else}
    <div class="row">
      <div class="stack tight grow">
        <p class="typed" dir="auto">{memory.text}</p>
        <Origin {memory} />
      </div>
      {#if doing}
        <button
          {@attach meant}
          class="button small danger"
          disabled={deleting.busy}
          onclick={remove}
        >
          Delete for good
        </button>
        <button class="button small" onclick={() => (doing = undefined)}>Keep it</button>
      {:else if city.overview.city.writable}
        <button class="button small" onclick={() => (doing = "editing")}>Edit</button>
        <button class="button small" onclick={() => (doing = "deleting")}>Delete</button>
      {/if}
    </div>
    <Problem error={deleting.error} />
  {/if}
</article>
