<script lang="ts">
  import type { Summary } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { liveCommittee } from "../committee/committee";
  import MoveForm from "../kit/MoveForm.svelte";
  import { legalMoves } from "../committee/moves";
  import Record from "../committee/Record.svelte";
  import Waiting from "../committee/Waiting.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import { Moving } from "../kit/moving.svelte";
  import Problem from "../kit/Problem.svelte";

  const { committee }: { committee: Summary } = $props();
  const city = getCity();
  const record = liveCommittee(city, () => committee.id);
  const moving = new Moving();
  const { form } = $derived(moving);

  // The rarer moves are on the committee's own page.
  const moves = $derived(
    record.value ? legalMoves(record.value, city).filter(({ tone }) => tone !== "danger") : [],
  );
</script>

<section class="card warn stack" aria-label={committee.question}>
  <h3>{committee.question}</h3>
  {#if record.value}<Waiting committee={record.value} />{/if}
  <Problem error={moving.error ?? record.error} />
  <fieldset class="row wrap" disabled={moving.busy}>
    {#each moves as move (move.label + move.key)}
      <button {@attach meant} class={["button", move.tone]} onclick={() => moving.choose(move)}>
        {move.label}{move.questions.length > 0 ? "…" : ""}
      </button>
    {/each}
    <a class="button" href={city.href("committee", committee.id)}>Go to the committee</a>
  </fieldset>
</section>

<Modal bind:open={() => !!form, moving.close} title={form?.label ?? ""} wide>
  {#if form && record.value}
    <details>
      <summary class="muted">What has been said</summary>
      <div class="stack"><Record committee={record.value} /></div>
    </details>
    {#if form.about}<p class="muted">{form.about}</p>{/if}
    <MoveForm move={form} onclose={moving.close} />
  {/if}
</Modal>

<style>
  h3 {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
</style>
