<script lang="ts">
  import { untrack } from "svelte";
  import type { Constitution } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import { keepCopy } from "../kit/kept.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import Clash from "../knowledge/Clash.svelte";

  const { constitution, onclose }: { constitution: Constitution; onclose: () => void } = $props();
  const city = getCity();
  const draft = untrack(() => new Draft(`${city.id}:constitution`, constitution));
  keepCopy(draft, "constitution", city.id);
  const saving = new Attempt();

  function leave() {
    draft.clear();
    onclose();
  }

  function save(version: number) {
    const input = { text: draft.value.text, version };
    void saving.run(() => city.call("constitution.set", input).then(leave));
  }
</script>

{#if draft.value.version !== constitution.version && !saving.busy}
  <Clash
    theirs={constitution.text}
    bind:mine={draft.value.text}
    keepMine={() => save(constitution.version)}
    takeTheirs={leave}
  />
{:else}
  <textarea class="input" rows="16" aria-label="The city rules" bind:value={draft.value.text}
  ></textarea>
  <div class="row">
    <button class="button primary" onclick={() => save(draft.value.version)}>Save</button>
    <button {@attach meant} class="button quiet" onclick={leave}>Discard changes</button>
  </div>
{/if}
<Problem error={saving.error} />
