<script lang="ts">
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import Modal from "../kit/Modal.svelte";
  import More from "../kit/More.svelte";
  import Problem from "../kit/Problem.svelte";
  import { withSought } from "../live/pages.svelte";
  import AmendmentCard from "./AmendmentCard.svelte";
  import Rewrite from "./Rewrite.svelte";
  import Suggestions from "./Suggestions.svelte";

  const STANDARD_TITLE = /^# Constitution\n/;

  const { id }: { id?: string } = $props();
  const city = getCity();
  const live = city.live((ask) => ask("constitution.get", {}));
  const newest = city.pages((ask, limit) => ask("amendment.list", { limit }));
  const sought = city.live(async (ask) => (id ? ask("amendment.list", { id }) : []));
  const amendments = $derived(newest.items && withSought(newest.items, sought.value));
  let editing = $state(false);
  let reflecting = $state(false);
</script>

{#snippet action()}
  {#if city.overview.city.writable}
    <button class="button" onclick={() => (reflecting = true)}>Suggest changes</button>
    <button class="button primary" onclick={() => (editing = true)}>Edit</button>
  {/if}
{/snippet}

<Wing {action}>
  <Problem error={live.error} retry={live.refresh} />
  {#if live.value && amendments}
    {const constitution = $derived(live.value)}
    <div class="sides">
      <section class="stack">
        <h2 class="eyebrow">Changes to the rules</h2>
        {#if amendments.length === 0}
          <p class="muted">
            None yet. Any agent can propose a change to these rules, and the others vote on it. You
            are told of each one that passes, and can undo it.
          </p>
        {:else}
          <ul class="plain stack">
            {#each amendments as amendment (amendment.id)}
              <AmendmentCard {amendment} chosen={amendment.id === id} />
            {/each}
          </ul>
          <More of={newest} />
        {/if}
      </section>
      <section class="stack">
        <h2 class="eyebrow">The rules in force</h2>
        <div class="card" role="document" aria-label="The rules in force">
          <Markdown text={constitution.text.replace(STANDARD_TITLE, "")} />
        </div>
      </section>
    </div>
    <Modal bind:open={editing} title="Edit the city rules" wide>
      <Rewrite {constitution} onclose={() => (editing = false)} />
    </Modal>
  {/if}
</Wing>

<Modal bind:open={reflecting} title="What past tasks suggest" wide><Suggestions /></Modal>

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(380px, 1fr));
    gap: 24px;
  }
</style>
