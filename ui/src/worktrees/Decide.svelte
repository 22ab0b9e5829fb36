<script lang="ts">
  import type { BranchChanges, Task, Worktree } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { counted, fileName, listed } from "../kit/words";

  type Props = {
    task: Task;
    worktree: Worktree;
    found: BranchChanges;
    mayAsk: boolean;
    onstale: () => void;
  };
  const { task, worktree, found, mayAsk, onstale }: Props = $props();
  const city = getCity();
  const deciding = new Attempt();

  const NAMED = 5;
  const { fate, into, name } = $derived(worktree);
  const { conflicts, isBehind, version } = $derived(found);
  const folder = $derived(fileName(worktree.repository));
  const agent = $derived(city.nameOf(task.owner ?? ""));
  const which = $derived({ taskId: task.id, name });
  const clashing = $derived(
    conflicts.length > NAMED
      ? [...conflicts.slice(0, NAMED), counted(conflicts.length - NAMED, "more file")]
      : conflicts,
  );
  const isOutdated = $derived(conflicts.length > 0 || isBehind);
  const refusal = $derived(deciding.error?.owner);
  const isInTheWay = $derived(refusal?.field === "setAside" && !isOutdated);
  /** Whether the first button is the obvious one. */
  const leads = $derived(!fate && task.status === "settled");

  let doing = $state("");
  let discarding = $state(false);
  const isExplained = $derived(isInTheWay || (doing === "Accepting" && isOutdated));

  function decide(what: string, work: () => Promise<unknown>) {
    void deciding.run(async () => {
      doing = what;
      await work().finally(onstale);
    });
  }

  const accept = (setAside: boolean) =>
    decide("Accepting", () => city.call("worktree.merge", { ...which, version, setAside }));
  const keep = () => decide("Saving", () => city.call("worktree.keep", which));
  const resolve = () =>
    decide("Sending it back", () => city.call("worktree.revise", { ...which, resolve: true }));
  const discard = () => city.call("worktree.discard", { ...which, version }).finally(onstale);
</script>

{#if task.result !== "pass" && !fate}
  <p class="small">This work has not passed a check, so read it with care.</p>
{/if}
{#if into && worktree.base !== into}
  <p class="small">The task began from other work, which is accepted along with it.</p>
{:else if !into}
  <p class="small">
    Your folder was on an old version when the task began, so these changes cannot be accepted into
    it here.
  </p>
{/if}
{#if isOutdated}
  <p class="card warn small" role="status">
    <strong>These changes cannot be accepted as they are.</strong>
    {#if conflicts.length > 0}
      Since the task began, the same parts of {listed(clashing)} have changed in your folder too.
    {:else}
      Your folder has changed since the task began, and is set to take only work that is up to date.
    {/if}
    {#if !mayAsk}A new task would start from your folder as it is now.{/if}
  </p>
{:else if isInTheWay}
  <p class="card warn small" role="alert"><strong>{refusal?.message}</strong> {refusal?.hint}</p>
{/if}
<Problem error={isExplained ? undefined : deciding.error} />
<fieldset class="row wrap" disabled={deciding.busy}>
  {#if isOutdated && mayAsk}
    <button {@attach meant} class={["button", { primary: leads }]} onclick={resolve}>
      Ask {agent} to combine the two
    </button>
  {:else if isInTheWay}
    <button {@attach meant} class="button primary" onclick={() => accept(true)}>
      Accept, and keep mine too
    </button>
  {:else if !isOutdated && into}
    <button {@attach meant} class={["button", { primary: leads }]} onclick={() => accept(false)}>
      Accept the changes
    </button>
  {/if}
  {#if !fate}<button {@attach meant} class="button" onclick={keep}>Keep them apart</button>{/if}
  {#if fate?.type !== "pushed"}
    <button class="button" onclick={() => (discarding = true)}>Discard…</button>
  {/if}
  {#if deciding.busy && doing}<Busy text={doing} />{/if}
</fieldset>

<Confirm
  bind:open={discarding}
  title="Discard these changes?"
  yes="Discard them"
  no="Not now"
  doing="Discarding"
  onconfirm={discard}
>
  <p>
    The task’s own copy of {folder} is deleted, with the changes in it. This cannot be undone. Your own
    folder stays as it is.
  </p>
  {#if found.outside.length > 0}
    <p class="muted">The extra files that it made are still kept for you.</p>
  {/if}
</Confirm>
