<script lang="ts">
  import FileText from "@lucide/svelte/icons/file-text";
  import type { WikiLink } from "../bus/protocol.generated";
  import { provideCitations } from "../citations/steps";
  import { getCity } from "../city/city";
  import { shownPath } from "../city/paths";
  import Preview from "../documents/Preview.svelte";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { moment } from "../kit/words";
  import Backlinks from "./Backlinks.svelte";
  import Linked from "./Linked.svelte";
  import Standing from "./Standing.svelte";
  import { PRIORITY } from "./words";

  const { id }: { id: string } = $props();
  const city = getCity();
  provideCitations(() => `handoff:${id}`);
  const live = city.live((ask) => ask("handoff.get", { handoffId: id }));

  let shown = $state.raw<Pick<WikiLink, "agent" | "target" | "file">>();
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <a class="small label back" href={city.href("handoffs")}>All handovers</a>
    <Problem error={live.error} retry={live.refresh} />
    {#if live.value}
      {const handoff = $derived(live.value)}
      {const recipient = $derived(city.nameOf(handoff.to))}
      {const parts = $derived([
        { title: "What was found", text: handoff.found },
        { title: `What it means for ${recipient}`, text: handoff.meaning },
        { title: "What to do", text: handoff.action },
      ])}
      <header class="stack tight">
        <div class="row">
          <h1 class="grow">{handoff.topic}</h1>
          <Pill {...PRIORITY[handoff.priority]} />
        </div>
        <p class="muted">{city.nameOf(handoff.from)} to {recipient} · {moment(handoff.sentAt)}</p>
      </header>
      <article class="card stack" aria-label="The handover">
        {#each parts as { title, text } (title)}
          <div class="stack tight">
            <h2 class="eyebrow">{title}</h2>
            <Linked {text} links={handoff.links} onnote={(link) => (shown = link)} />
          </div>
        {/each}
        {#if handoff.artifacts.length > 0}
          <div class="stack tight">
            <h2 class="eyebrow">Files, copied for {recipient} to read</h2>
            <div class="row wrap">
              {#each handoff.artifacts as { path, copy } (copy)}
                <button
                  class="button small file"
                  title={shownPath(city, path, handoff.from)}
                  onclick={() => (shown = { agent: handoff.to, target: copy, file: null })}
                >
                  <FileText size={14} /> <span class="clip">{copy.split("/").at(-1)}</span>
                </button>
              {/each}
            </div>
          </div>
        {/if}
        {#if handoff.links.length === 0}
          <p class="muted small">It links nothing, so {recipient} must work out what it affects.</p>
        {/if}
      </article>
      <Standing {handoff} />
      <Backlinks target={handoff.id} />
    {/if}
  </div>
</div>

{#if shown?.agent}
  <Modal bind:open={() => true, () => (shown = undefined)} title={shown.target} wide>
    <Preview agent={shown.agent} reference={shown.target} />
    {#if shown.file}<Backlinks target={shown.file} except={id} />{/if}
  </Modal>
{/if}

<style>
  .back {
    justify-self: start;
  }

  article {
    gap: 16px;
  }

  .file {
    max-width: 100%;
  }
</style>
