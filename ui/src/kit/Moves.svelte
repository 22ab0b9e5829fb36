<script lang="ts">
  import type { Move } from "./form";
  import { meant } from "./meant";
  import MoveForm from "./MoveForm.svelte";
  import Modal from "./Modal.svelte";
  import { Moving } from "./moving.svelte";
  import Problem from "./Problem.svelte";

  /** A button for each move. One that has questions opens them in a dialog. */
  const { moves }: { moves: Move[] } = $props();

  const moving = new Moving();
  const { form } = $derived(moving);
</script>

<div class="row wrap">
  {#each moves as move (move.key)}
    <button
      {@attach meant}
      class={["button", move.tone]}
      disabled={moving.busy}
      onclick={() => moving.choose(move)}
    >
      {move.label}
    </button>
  {/each}
</div>
<Problem error={moving.error} />
{#if form}
  <Modal bind:open={() => true, moving.close} title={form.label}>
    {#if form.about}<p class="muted">{form.about}</p>{/if}
    <MoveForm move={form} onclose={moving.close} />
  </Modal>
{/if}
