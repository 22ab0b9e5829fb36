<script lang="ts">
  import Lock from "@lucide/svelte/icons/lock";
  import { untrack } from "svelte";
  import type { Guide } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Explained from "../kit/Explained.svelte";
  import { keepCopy } from "../kit/kept.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import Clash from "./Clash.svelte";
  import { addressOf, draftNameOf, PROMPTS } from "./guides";

  let { guide = $bindable(), reread }: { guide: Guide; reread: () => void } = $props();
  const city = getCity();
  const hint = $props.id();

  /** Until something is typed there is no draft, and the text follows the file. */
  type Edit = { text?: string; version?: string };
  const draft = untrack(() => new Draft<Edit>(`${city.id}:guide:${addressOf(guide)}`, {}));
  untrack(() => keepCopy(draft, draftNameOf(guide), city.id));
  const saving = new Attempt();
  let previewing = $state(false);
  let box = $state<HTMLTextAreaElement>();
  let caret = $state<number>();
  let savedVersion = $state<string>();

  const text = $derived(draft.value.text ?? guide.text);
  const changed = $derived(text.trim() !== guide.text);
  const clashes = $derived(changed && draft.value.version !== guide.version);

  // A draft that says what the file says has nothing of its own to defend.
  $effect(() => {
    if (draft.value.text === guide.text) draft.clear();
  });

  // A clash may come in the middle of a word, and the next keys must still land there.
  $effect.pre(() => {
    const typing = untrack(() => (box === document.activeElement ? box : undefined));
    caret = clashes ? typing?.selectionStart : undefined;
  });

  function type(typed: string) {
    draft.value = { text: typed, version: changed ? draft.value.version : guide.version };
  }

  function save(version = draft.value.version) {
    const sent = text;
    if (!changed || !version) return;
    void saving.run(async () => {
      const input = { topic: guide.topic, id: guide.id, text: sent, version };
      const saved = await city.call("knowledge.set", input).finally(reread);
      if (text === sent) draft.clear();
      else draft.value = { text, version: saved.version };
      guide = saved;
      savedVersion = saved.version;
    });
  }

  function saveOnKey(event: KeyboardEvent) {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!clashes) save();
  }
</script>

{#if guide.locked}
  <div class="card warn row" role="status">
    <Lock size={16} />
    <div class="grow"><Explained what={guide.locked} /></div>
  </div>
{/if}

{#if clashes && !guide.locked}
  <Clash
    {caret}
    theirs={guide.text}
    bind:mine={() => text, type}
    keepMine={() => save(guide.version)}
    takeTheirs={() => draft.clear()}
  />
{:else}
  <div class="stack">
    {#if previewing}
      <section class="card sheet" aria-label="Preview">
        <Markdown text={guide.topic === "goal" ? text.replace(/^(?=[^#])/, "### ") : text} />
      </section>
    {:else}
      <textarea
        bind:this={box}
        class="input sheet"
        aria-label={guide.name}
        aria-describedby={hint}
        readonly={guide.locked !== null}
        bind:value={() => text, type}
        onkeydown={saveOnKey}></textarea>
    {/if}
    <p id={hint} class="muted small">{PROMPTS[guide.topic]}</p>
    <div class="row wrap">
      {#if !guide.locked}
        <button class="button primary" disabled={!changed || saving.busy} onclick={() => save()}>
          Save
        </button>
      {/if}
      <button class="button" onclick={() => (previewing = !previewing)}>
        {previewing ? "Back to the text" : "Preview"}
      </button>
      <span class="muted small grow" role="status">
        {#if changed}Not saved yet{:else if savedVersion === guide.version}Saved{/if}
      </span>
      {#if changed}
        <button {@attach meant} class="button quiet" onclick={() => draft.clear()}>
          Discard changes
        </button>
      {:else if guide.original !== null && guide.original !== text && !guide.locked}
        <button {@attach meant} class="button quiet" onclick={() => type(guide.original ?? "")}>
          Start from the original
        </button>
      {/if}
    </div>
  </div>
{/if}
{#if saving.error?.code !== "conflict"}<Problem error={saving.error} />{/if}

<style>
  .sheet {
    min-height: max(180px, min(560px, 100vh - 340px));
    padding: 14px 16px;
    border-radius: var(--radius);
    line-height: 1.6;
  }
</style>
