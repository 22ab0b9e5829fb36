<script lang="ts">
  import { Answers, type Move } from "./form";
  import MoveForm from "./MoveForm.svelte";
  import { Attempt } from "./attempt.svelte";
  import Modal from "./Modal.svelte";
  import Problem from "./Problem.svelte";

  /** A button for each move. One that has questions opens them in a dialog. */
  const { moves }: { moves: Move[] } = $props();

  const pressing = new Attempt();
  // It is kept even if it stops being possible, so that the refusal can say why.
  let opened = $state.raw<Move>();

  function press(move: Move) {
    if (move.questions.length > 0) opened = move;
    else void pressing.run(() => move.send(new Answers({})));
  }
  const close = () => (opened = undefined);
</script>

<div class="row wrap">
  {#each moves as move (move.key)}
    <button class={["button", move.tone]} disabled={pressing.busy} onclick={() => press(move)}>
      {move.label}
    </button>
  {/each}
</div>
<Problem error={pressing.error} />
{#if opened}
  <Modal bind:open={() => true, close} title={opened.label}>
    {#if opened.about}<p class="muted">{opened.about}</p>{/if}
    <MoveForm move={opened} onclose={close} />
  </Modal>
{/if}
