<script lang="ts">
  import type { Change, ChangedFile, ChangeId } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import { told } from "../kit/told";
  import type { Ask, Live } from "../live/live.svelte";
  import UndoCard from "./UndoCard.svelte";
  import { heading } from "./words";

  const FEW = 6;
  const MORE = 100;

  const { changeId, files }: { changeId: ChangeId; files: number } = $props();
  const city = getCity();

  const wanted = $state({ own: FEW, others: FEW });

  type Read = { change: Change; own: ChangedFile[]; others: ChangedFile[] };

  /** The rows from `start` on, of which `have` are known, until there are `count`. */
  async function rows(ask: Ask, start: number, count: number, have: ChangedFile[]) {
    while (have.length < count) {
      const page = await ask("changes.show", { changeId, skip: start + have.length });
      if (page.files.length === 0) break;
      have.push(...page.files);
    }
    return have;
  }

  async function read(ask: Ask): Promise<Read> {
    const { change, files: first } = await ask("changes.show", { changeId });
    const own = await rows(
      ask,
      0,
      Math.min(wanted.own, change.files),
      first.slice(0, change.files),
    );
    const count = Math.min(wanted.others, change.others);
    const others = await rows(ask, change.files, count, first.slice(change.files));
    return { change, own: own.slice(0, change.files), others };
  }

  const live: Live<Read> = city.live(read);

  const change = $derived(live.value?.change);
  const title = $derived(
    change?.afterTurn ? "Changed after its turn" : heading(files, change?.removed ?? 0),
  );
  const isGone = $derived(live.error?.code === "not_found");

  // What has gone wrong is never hidden behind "Show more".
  const some = (whose: "own" | "others") =>
    (isGone ? [] : (live.value?.[whose] ?? [])).filter(
      ({ undo, note }, at) => at < wanted[whose] || (note && undo !== "impossible"),
    );
  const shown = $derived({ own: some("own"), others: some("others") });

  function showMore(whose: "own" | "others") {
    wanted[whose] += MORE;
    live.refresh();
  }
</script>

{#snippet more(whose: "own" | "others", count: number)}
  {#if !isGone && shown[whose].length < count}
    <button class="button small quiet" onclick={() => showMore(whose)}>
      Show more ({count - shown[whose].length})
    </button>
  {/if}
{/snippet}

<UndoCard
  agent={change && city.agent(change.agent)?.slug}
  label={title}
  heading={title}
  counts={(!isGone && change) || { files, undone: 0, unsure: 0 }}
  shown={[...shown.own, ...shown.others]}
  action={files === 1 ? "Undo" : "Undo all"}
  send={(way, choice) => city.call(`changes.${way}`, { changeId, ...choice })}
  compare={(file) => city.call("changes.diff", { changeId, ...file })}
  onstale={live.refresh}
>
  {#snippet notes()}
    {#if change?.cutShort}
      <p class="muted small">City Hall was cut off during this turn.</p>
    {/if}
    {#if change?.afterTurn}
      <p class="muted small">A program that the agent had started was still running.</p>
    {/if}
    {#if change?.complete === false}
      <p class="muted small">It added more files than can be listed. Undo leaves the rest.</p>
    {/if}
  {/snippet}

  {#if isGone}
    <p class="muted small">{live.error && told(live.error).message}</p>
  {:else}
    {@render more("own", change?.files ?? 0)}
    <Problem error={live.error} retry={live.refresh} />
  {/if}

  {#snippet last()}{@render more("others", change?.others ?? 0)}{/snippet}
</UndoCard>
