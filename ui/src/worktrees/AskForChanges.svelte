<script lang="ts">
  import { untrack } from "svelte";
  import type { Task } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";

  const { task }: { task: Task } = $props();
  const city = getCity();
  const sending = new Attempt();
  const draft = new Draft(`${city.id}:changes:${untrack(() => task.id)}`, { text: "" });
  let open = $state(false);

  function send(event: SubmitEvent) {
    event.preventDefault();
    void sending.run(async () => {
      await city.call("worktree.revise", { taskId: task.id, text: draft.value.text });
      draft.clear();
      open = false;
    });
  }
</script>

<button class="button small" onclick={() => (open = true)}>Ask for changes</button>

<Modal bind:open title="Ask for changes">
  <form class="stack loose" onsubmit={send}>
    <Field
      name="text"
      label="What should change?"
      hint="{city.nameOf(task.owner ?? '')} goes on from this work, which is then checked again."
    >
      {#snippet children(control)}
        <textarea {...control} rows="4" required bind:value={draft.value.text}></textarea>
      {/snippet}
    </Field>
    <Problem error={sending.error} />
    <button class="button primary" disabled={sending.busy}>Send it back</button>
  </form>
</Modal>
