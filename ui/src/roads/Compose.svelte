<script lang="ts">
  import { untrack } from "svelte";
  import type { LetterId } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";

  type Props = { address: string; label: string; replyTo?: LetterId; onsent: () => void };
  const { address, label, replyTo, onsent }: Props = $props();
  const city = getCity();

  const key = untrack(() => `${city.id}:letter:${replyTo ?? address}`);
  const draft = new Draft(key, { text: "" });
  const sending = new Attempt();

  function send(event: SubmitEvent) {
    event.preventDefault();
    void sending.run(async () => {
      await city.call("letter.send", { to: address, text: draft.value.text, replyTo });
      draft.clear();
      onsent();
    });
  }

  /** A reply's field appears where the button that asked for it was. */
  function focus(field: HTMLElement) {
    if (replyTo) field.focus();
  }
</script>

<form class="stack" onsubmit={send}>
  <Field name="text" {label}>
    {#snippet children(control)}
      <textarea
        {...control}
        rows="3"
        required
        dir="auto"
        readonly={sending.busy}
        bind:value={draft.value.text}
        {@attach focus}></textarea>
    {/snippet}
  </Field>
  <Problem error={sending.error} />
  <div class="row">
    <button class="button primary" disabled={sending.busy || !draft.value.text.trim()}>
      {replyTo ? "Send the reply" : "Send the letter"}
    </button>
    {#if sending.busy}<Busy text="Sending…" />{/if}
  </div>
</form>

<style>
  form {
    gap: 8px;
  }
</style>
