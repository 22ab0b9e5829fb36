<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Guardrail, Lesson } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Backlinks from "../handoffs/Backlinks.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { spotlight } from "../kit/spotlight";
  import { moment } from "../kit/words";

  /** What a lesson's card and a guardrail's have in common. */
  type Props = {
    record: Lesson | Guardrail;
    name: string;
    task?: string | null;
    sought: boolean;
    onedit: () => void;
    retire: (retired: boolean) => Promise<unknown>;
    children: Snippet;
  };
  const { record, name, task, sought, onedit, retire, children }: Props = $props();
  const city = getCity();
  const retiring = new Attempt();
</script>

<article class="card stack" aria-label={name} {@attach spotlight(sought)}>
  {@render children()}
  {#if sought}<Backlinks target={record.id} />{/if}
  <footer class="row wrap">
    {#each record.tags as tag (tag)}
      <span class="pill accent">{tag}</span>
    {:else}
      <span class="pill">Every task</span>
    {/each}
    <p class="muted small grow">
      {city.nameOf(record.filedBy)}, {moment(record.filedAt)}
      {#if task}· from <a href={city.href("tasks", task)}>a task</a>{/if}
    </p>
    <fieldset class="row" disabled={retiring.busy || !city.overview.city.writable}>
      {#if !record.retired}<button class="button small" onclick={onedit}>Edit…</button>{/if}
      <button
        {@attach meant}
        class="button small"
        onclick={() => retiring.run(() => retire(!record.retired))}
      >
        {record.retired ? "Bring back" : "Retire"}
      </button>
    </fieldset>
  </footer>
  <Problem error={retiring.error} />
</article>

<style>
  .row {
    gap: 6px;
  }

  .grow {
    min-width: 12em;
    margin-left: 4px;
  }
</style>
