<script lang="ts">
  import type { WhichGuide } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { listed } from "../kit/words";
  import Editor from "./Editor.svelte";

  const { which }: { which: WhichGuide } = $props();
  const city = getCity();
  const adopting = new Attempt();

  const guide = city.live((ask) => ask("knowledge.get", which));

  function audience(readers: string[]): string {
    if (readers.length === 0) return "No agent is told this yet.";
    if (which.topic !== "role") return "Every agent is told this.";
    return `Told to ${listed(readers.map((reader) => city.nameOf(reader)))}.`;
  }
</script>

<Problem error={guide.error} retry={guide.refresh} />
{#if guide.value}
  {const { name, summary, readers, topic, id } = $derived(guide.value)}
  <div class="row">
    <div class="grow">
      <h2>{name}</h2>
      <p class="muted small">{summary} {audience(readers)}</p>
    </div>
    {#if topic === "domain" && readers.length === 0 && city.overview.city.writable}
      <button
        class="button"
        onclick={() => adopting.run(() => city.call("seat.set", { domain: id }))}
      >
        Use for this city
      </button>
    {/if}
  </div>
  <Problem error={adopting.error} />
  <Editor bind:guide={guide.value} reread={guide.refresh} />
{/if}
