<script lang="ts">
  import { host, type Wanted } from "../host";
  import { Attempt } from "./attempt.svelte";
  import Problem from "./Problem.svelte";

  type Props = {
    /** The system's dialogs on offer, each with its button's label. */
    dialogs: [Wanted, string][];
    /** A browser has no such dialog, so there the path is typed. */
    typing: { label: string; placeholder: string; action: string };
    onpick: (path: string, wanted?: Wanted) => unknown;
    typed?: string;
  };
  let { dialogs, typing, onpick, typed = $bindable("") }: Props = $props();

  const { choose } = host;
  const picking = new Attempt();

  function pick(wanted: Wanted) {
    return picking.run(async () => {
      for (const path of (await choose?.(wanted)) ?? []) await onpick(path, wanted);
    });
  }

  function addTyped(event: Event) {
    event.preventDefault();
    if (!typed.trim()) return;
    void picking.run(async () => {
      await onpick(typed.trim());
      typed = "";
    });
  }
</script>

<fieldset class="row wrap" disabled={picking.busy}>
  {#if choose}
    {#each dialogs as [wanted, label] (wanted)}
      <button type="button" class="button" onclick={() => pick(wanted)}>{label}</button>
    {/each}
  {:else}
    <input
      class="input"
      aria-label={typing.label}
      placeholder={typing.placeholder}
      bind:value={typed}
      onkeydown={(event) => event.key === "Enter" && !event.isComposing && addTyped(event)}
    />
    <button type="button" class="button" onclick={addTyped}>{typing.action}</button>
  {/if}
</fieldset>
<Problem error={picking.error} />

<style>
  fieldset {
    justify-content: center;
    padding: clamp(14px, 5%, 32px);
    border: 1.5px dashed var(--edge);
    border-radius: var(--radius);
  }

  input {
    flex: 1 1 180px;
  }
</style>
