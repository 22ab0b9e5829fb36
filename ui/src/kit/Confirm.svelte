<!-- Asks before something is done. It closes once that is done, and shows a refusal in place. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { Attempt } from "./attempt.svelte";
  import Busy from "./Busy.svelte";
  import { meant } from "./meant";
  import Modal from "./Modal.svelte";
  import Problem from "./Problem.svelte";

  type Props = {
    open: boolean;
    title: string;
    yes: string;
    no?: string;
    tone?: "danger" | "primary";
    /** What is said while it is being done, where that takes a while. */
    doing?: string;
    disabled?: boolean;
    onconfirm: () => Promise<unknown>;
    children: Snippet;
  };
  let {
    open = $bindable(),
    title,
    yes,
    no = "Keep it",
    tone = "danger",
    doing,
    disabled = false,
    onconfirm,
    children,
  }: Props = $props();

  const attempt = new Attempt();
  $effect(() => {
    if (!open) attempt.error = undefined;
  });

  async function confirm() {
    await onconfirm();
    open = false;
  }
</script>

<Modal bind:open {title}>
  {@render children()}
  <Problem error={attempt.error} />
  <div class="row">
    <button
      {@attach meant}
      class={["button", tone]}
      {disabled}
      onclick={() => attempt.run(confirm)}
    >
      {yes}
    </button>
    <button class="button quiet" onclick={() => (open = false)}>{no}</button>
    {#if doing && attempt.busy}<Busy text={doing} />{/if}
  </div>
</Modal>
