<script lang="ts">
  import type { Guardrail } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import GuardrailForm from "./GuardrailForm.svelte";
  import Learnt from "./Learnt.svelte";

  const { guardrail, sought }: { guardrail: Guardrail; sought: boolean } = $props();
  const city = getCity();
  const answering = new Attempt();
  let editing = $state(false);

  const { id: guardrailId, proposedCommand: proposed } = $derived(guardrail);
  const retire = (retired: boolean) => city.call("guardrail.edit", { guardrailId, retired });
  const answer = (command: string, approve: boolean) =>
    answering.run(() => city.call("guardrail.answer", { guardrailId, command, approve }));
</script>

<Learnt
  record={guardrail}
  name={guardrail.text}
  task={guardrail.taskId}
  {sought}
  {retire}
  onedit={() => (editing = true)}
>
  <div class="stack tight">
    <p class="label typed">{guardrail.text}</p>
    {#if guardrail.command}
      <p class="muted small">Checked by running <code class="typed">{guardrail.command}</code></p>
    {/if}
  </div>
  {#if proposed && !guardrail.retired}
    <div class="card warn stack">
      <p>
        This command was proposed to check it. If you allow it, it runs each time such a task is
        handed in, {city.whereCommandsRun}. The task is accepted only if it passes.
      </p>
      <code class="command typed">{proposed}</code>
      {#key proposed}<fieldset
          class="row"
          disabled={answering.busy || !city.overview.city.writable}
        >
          <button {@attach meant} class="button primary" onclick={() => answer(proposed, true)}>
            Allow it to run
          </button>
          <button {@attach meant} class="button" onclick={() => answer(proposed, false)}>
            Don’t run it
          </button>
        </fieldset>{/key}
      <Problem error={answering.error} />
    </div>
  {/if}
</Learnt>

<Modal bind:open={editing} title="Edit the standing check">
  <GuardrailForm {guardrail} ondone={() => (editing = false)} />
</Modal>

<style>
  /* It never scrolls, so that no part of what is allowed can be out of sight. */
  .command {
    padding: 8px 10px;
    border-radius: 8px;
    background: var(--sunk);
    overflow-wrap: anywhere;
  }
</style>
