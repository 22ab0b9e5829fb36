<script lang="ts">
  import { untrack } from "svelte";
  import { SvelteMap } from "svelte/reactivity";
  import type { ImportPreview } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Choices from "../kit/Choices.svelte";
  import Field from "../kit/Field.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { reveal } from "../kit/reveal";
  import { counted, listed, moment } from "../kit/words";
  import { bus } from "../live/core.svelte";
  import { go } from "../route";
  import WhereIsIt from "./WhereIsIt.svelte";

  type Props = { file: string; preview: ImportPreview; onback: () => void };
  const { file, preview, onback }: Props = $props();

  const importing = new Attempt();
  let name = $state(untrack(() => preview.name));
  let where = $state<"beside" | "replace">("beside");
  /** Null for a folder that is left out. The owner answers for each: none is given unasked. */
  const places = new SvelteMap<string, string | null>();

  const unanswered = $derived(preview.mounts.length - places.size);

  async function bringIn() {
    const replace = where === "replace";
    const mounts = [...places].map(([was, now]) => ({ was, now }));
    const input = { file, name: replace ? null : name, replace, mounts };
    const { id } = await bus.call("cities.import", input);
    go({ city: id, view: "hall" });
  }
</script>

<p>
  {preview.template ? "A team" : "A whole city"}, exported on {moment(preview.exportedAt)},
  {preview.agents.length > 0 ? `with ${listed(preview.agents)}` : "with only its chair"}.
  {#if !preview.template}It arrives paused, so nothing starts until you resume it.{/if}
</p>

{#if preview.clash}
  <Choices
    legend="It is a backup of your city {preview.clash.name}"
    options={[
      { value: "beside", label: "Keep both", hint: "It becomes another city, with no roads." },
      { value: "replace", label: "Replace that city", hint: "What it holds goes to a backup." },
    ]}
    chosen={where}
    onchoose={(chosen) => (where = chosen)}
  />
{/if}
{#if where === "beside"}
  <Field name="name" label="Name">
    {#snippet children(control)}<input
        {...control}
        autocomplete="off"
        bind:value={name}
      />{/snippet}
  </Field>
{/if}

{#if preview.mounts.length > 0}
  <div class="stack">
    <h3>Where are its folders on this computer?</h3>
    <ul class="plain stack">
      {#each preview.mounts as mount (mount.was)}
        <WhereIsIt
          {mount}
          place={places.get(mount.was)}
          onanswer={(now) =>
            now === undefined ? places.delete(mount.was) : places.set(mount.was, now)}
        />
      {/each}
    </ul>
  </div>
{/if}

{#if importing.error}<div {@attach reveal}><Problem error={importing.error} /></div>{/if}
<div class="row dialog-foot">
  <button
    {@attach meant}
    class="button primary"
    disabled={unanswered > 0 || !name.trim() || importing.busy}
    onclick={() => importing.run(bringIn)}
  >
    Import
  </button>
  <button class="button quiet" onclick={onback}>Choose another file</button>
  {#if importing.busy}
    <Busy text="Importing…" />
  {:else if unanswered > 0}
    <p class="muted small">{counted(unanswered, "folder")} to go</p>
  {/if}
</div>
