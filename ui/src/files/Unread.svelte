<!-- How many files of a folder could not be read, and on a press which and why. -->
<script lang="ts">
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { UnreadFile } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Busy from "../kit/Busy.svelte";
  import Modal from "../kit/Modal.svelte";
  import { plainly } from "../kit/plainly";
  import { capitalised } from "../kit/words";
  import ModelsOffer from "../machine/ModelsOffer.svelte";
  import { watching } from "./watching.svelte";
  import { many } from "./words";

  type Props = {
    path: string;
    /** The names in sight. `onfound` is told which of them are unread. */
    among?: string[];
    onfound?: (unread: UnreadFile[]) => void;
  };
  const { path, among, onfound }: Props = $props();
  const city = getCity();

  const [MORE, REST_MS] = [200, 1500];
  let limit = MORE;
  let isOpen = $state(false);

  const live = watching(async () => {
    const found = await city.call("files.unread", { path, limit, among });
    onfound?.(found.among);
    return found;
  }, REST_MS);
  export const refresh = live.refresh;

  const causes = $derived.by(() => {
    const all: Record<string, string[]> = {};
    for (const file of live.value?.files ?? []) {
      (all[file.why] ??= []).push(file.path.slice(path.length + 1) || file.path);
    }
    return Object.entries(all);
  });

  function showMore() {
    limit += MORE;
    live.refresh();
  }
</script>

{#if live.value}
  {const { count, files, waiting, problem } = $derived(live.value)}
  <div class="row wrap small">
    {#if waiting > 0 && !problem}<Busy text="Reading, {many(waiting, 'file')} to go" />{/if}
    {#if count > 0 || problem}
      <button class="pill warn row" onclick={() => (isOpen = true)}>
        <TriangleAlert size={13} />
        {count > 0 ? `${many(count, "file")} could not be read` : "Not all of it could be read"}
      </button>
    {/if}
  </div>
  <Modal bind:open={isOpen} title="What could not be read">
    <p class="muted">Agents cannot search or quote these, and are told so when they try.</p>
    {#if problem}<p class="card warn">Not all of it was looked through: {plainly(problem)}.</p>{/if}
    {#each causes as [why, paths] (why)}
      <section class="stack tight">
        <h3>{capitalised(plainly(why))}.</h3>
        <ul class="muted">
          {#each paths as name, index (index)}<li>{name}</li>{/each}
        </ul>
      </section>
    {/each}
    {#if files.length < count}
      <button class="button" onclick={showMore}>Show more ({count - files.length})</button>
    {/if}
    {#if causes.some(([why]) => why.includes("model"))}<ModelsOffer />{/if}
  </Modal>
{/if}

<style>
  div:not(:has(*)) {
    display: none;
  }

  .pill {
    position: relative;
    gap: 5px;
    min-height: 24px;
  }

  .pill:hover {
    text-decoration: underline;
  }

  h3 {
    font-size: 14px;
  }

  ul {
    padding-left: 18px;
  }
</style>
