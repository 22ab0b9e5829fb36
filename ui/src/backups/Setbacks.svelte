<!-- Faults in the city's records that one press settles. It shows nothing while there is none. -->
<script lang="ts">
  import type { SetbackKind } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import { meant } from "../kit/meant";
  import { plainly } from "../kit/plainly";
  import Problem from "../kit/Problem.svelte";

  const WORDS: Record<SetbackKind, { title: string; text?: string; action: string }> = {
    lost_settings: {
      title: "This city’s settings file is empty or gone",
      text: "City Hall kept its last good settings, and is using them. Nothing else was lost.",
      action: "Put the settings back",
    },
    older_journal: {
      title: "This city’s records are from an earlier time",
      text: `They are sound, but lack what came later, as when the city’s folder is put back from an
        older copy. If you did that, accept them: City Hall takes a backup, stops the agents and goes
        on from there. Your conversations stay. If you did not, put the newer folder back and run the
        health check in Settings.`,
      action: "Accept the older records",
    },
    database: { title: "This city’s conversations had to be recovered", action: "Got it" },
  };

  const city = getCity();
  const accepting = new Attempt();

  const { setbacks } = $derived(city.overview);
  const kinds = $derived([...new Set(setbacks.map(({ kind }) => kind))]);

  const accept = (kind: SetbackKind) => accepting.run(() => city.call("city.accept", { kind }));
</script>

{#each kinds as kind (kind)}
  {const { title, text, action } = $derived(WORDS[kind])}
  {const faults = $derived(setbacks.filter((it) => it.kind === kind).map(({ fault }) => fault))}
  <section class="card warn stack" aria-label={title}>
    <div class="stack tight">
      <h2>{title}</h2>
      {#each text ? [text] : faults.map(({ message }) => message) as paragraph, index (index)}
        <p>{plainly(paragraph)}</p>
      {/each}
    </div>
    <details class="small">
      <summary>Details</summary>
      {#each faults as { path, message }, index (index)}
        <p class="typed"><code>{path}</code>: {message}</p>
      {/each}
    </details>
    <div class="row">
      <button
        {@attach meant}
        class="button primary"
        disabled={accepting.busy}
        onclick={() => accept(kind)}
      >
        {action}
      </button>
      {#if accepting.busy}<Busy text="One moment…" />{/if}
    </div>
  </section>
{/each}
<Problem error={accepting.error} />
