<script lang="ts">
  import type { Deliberation } from "../bus/protocol.generated";
  import CitedMarkdown from "../citations/CitedMarkdown.svelte";
  import Cited from "../citations/Cited.svelte";
  import { getCity } from "../city/city";
  import Pill from "../kit/Pill.svelte";
  import { moment } from "../kit/words";
  import Facts from "./Facts.svelte";
  import { standing } from "./words";

  const { committee }: { committee: Deliberation } = $props();
  const city = getCity();

  const { closure, cancellation } = $derived(committee);
</script>

{#snippet heading(actor: string, deed: string, at: string)}
  <header class="row">
    <h2 class="eyebrow grow">{city.nameOf(actor, committee.names)} {deed} · {moment(at)}</h2>
    <Pill {...standing(committee)} />
  </header>
{/snippet}

{#if closure}
  <section class={["card stack", { warn: !closure.verified }]} aria-label="Result">
    {@render heading(closure.closedBy, "closed it", closure.closedAt)}
    <h3>{committee.decisions.at(-1)?.outcome}</h3>
    <CitedMarkdown text={closure.summary} />
    <Facts title="Risks that remain" of={closure.residualRisks ?? []} />
    {#if closure.learnings.length + closure.followups.length > 0}
      <div class="columns">
        <Facts title="Lessons" of={closure.learnings} />
        <Facts title="Follow-ups" of={closure.followups} />
      </div>
    {/if}
  </section>
{:else if cancellation}
  <section class="card stack" aria-label="Result">
    {@render heading(cancellation.cancelledBy, "cancelled it", cancellation.cancelledAt)}
    <Cited text={cancellation.reason} />
  </section>
{/if}

<style>
  section {
    gap: 8px;
  }

  h3 {
    font-size: 17px;
  }
</style>
