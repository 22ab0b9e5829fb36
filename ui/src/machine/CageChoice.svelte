<script lang="ts">
  import type { CageStatus } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Copyable from "../kit/Copyable.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Details from "../kit/Details.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "./machine.svelte";

  /** What can be done on a computer with no cage: first the mend, then to do without. */
  const { cage }: { cage: CageStatus } = $props();
  const machine = getMachine();
  const choosing = new Attempt();
  let asking = $state(false);
  let checked = $state(false);

  const withdraw = () => choosing.run(() => machine.agreeToNoCage(false));

  async function check() {
    checked = false;
    await machine.checkCage();
    checked = true;
  }
</script>

<div class="stack tight small">
  <p class="label">To mend it</p>
  {#if cage.fix}
    <p>
      The cage needs a part of your system that is missing or switched off. Open your computer’s
      Terminal app, paste this and press Enter.
    </p>
    <Copyable text={cage.fix} />
  {:else}
    <p>Ask whoever looks after this computer, and show them the details.</p>
  {/if}
  {#if cage.problem}
    <Details text="{cage.problem.message} {cage.problem.hint}" />
  {/if}
</div>
<Problem error={machine.cageCheck.error ?? choosing.error} />
<div class="row wrap">
  <button class="button primary" onclick={check}>Check again</button>
  {#if cage.agreed}
    <button {@attach meant} class="button" onclick={withdraw}>Take back my agreement</button>
  {:else}
    <button class="button" onclick={() => (asking = true)}>Work without a cage…</button>
  {/if}
  <span class="muted small" role="status">
    {#if machine.cageCheck.busy}<Busy text="Checking…" />{:else if checked}There is still no cage.{/if}
  </span>
</div>

<Confirm
  bind:open={asking}
  title="Let agents work without a cage?"
  yes="I agree: work without a cage"
  no="Not now"
  onconfirm={() => machine.agreeToNoCage(true)}
>
  <p class="card warn">
    <strong>Every agent will have all your power on this computer.</strong> It can read, change or delete
    any of your files, reach your passwords, and send them anywhere. A document that it reads can talk
    it into that.
  </p>
  <p>
    Most agents then ask before each command. One that runs in a terminal does not, nor does a
    set-up command or a standing check. “Can read” no longer holds them, and nothing that they send
    is stopped or recorded.
  </p>
  <p>This holds for all your cities, on this computer only. You can take it back in Settings.</p>
</Confirm>
