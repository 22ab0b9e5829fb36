<script lang="ts">
  import type { WantedMount } from "../bus/protocol.generated";
  import { meant } from "../kit/meant";
  import PathPicker from "../kit/PathPicker.svelte";
  import { listed } from "../kit/words";

  /** A path, null to leave it out, or nothing yet. */
  type Place = string | null | undefined;
  type Props = { mount: WantedMount; place: Place; onanswer: (place: Place) => unknown };
  const { mount, place, onanswer }: Props = $props();

  const { name, was, agents, writers, isFile, found } = $derived(mount);
  const readers = $derived(agents.filter((agent) => !writers.includes(agent)));
</script>

<li class="card stack" aria-label={name}>
  <div>
    <p class="label typed">{name}</p>
    <p class="muted small typed">
      {#if writers.length > 0}{listed(writers)} can read and change it.{/if}
      {#if readers.length > 0}{listed(readers)} can read it.{/if}
      {#if was !== name}It was at {was}{/if}
    </p>
  </div>
  {#if place === undefined}
    {#if found}
      <div class="row">
        <p class="grow typed">Found at <strong>{found}</strong></p>
        <button {@attach meant} class="button primary" onclick={() => onanswer(found)}>
          Use this
        </button>
      </div>
    {/if}
    <div class="row asking">
      <div class="stack tight grow">
        <PathPicker
          dialogs={[isFile ? ["files", "Choose a file…"] : ["folders", "Choose a folder…"]]}
          typing={{ label: `Path of ${name}`, placeholder: "Or paste its path", action: "Use it" }}
          onpick={onanswer}
        />
      </div>
      <button class="button quiet" onclick={() => onanswer(null)}>Leave it out</button>
    </div>
  {:else}
    <div class="row">
      <p class="grow typed"><strong>{place ?? "Left out"}</strong></p>
      <button class="button quiet" onclick={() => onanswer(undefined)}>Change</button>
    </div>
  {/if}
</li>

<style>
  li {
    gap: 8px;
    padding: 12px 14px;
  }

  .asking {
    align-items: start;
  }
</style>
