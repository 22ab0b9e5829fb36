<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import type { BranchChanges, Task, Worktree } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { counted, listed } from "../kit/words";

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
  const { conflicts, remote, version } = $derived(found);
  const pushed = $derived(fate?.type === "pushed" ? fate : undefined);
  const which = $derived({ taskId: task.id, name });
  const clashing = $derived(
    conflicts.length > NAMED
      ? [...conflicts.slice(0, NAMED), counted(conflicts.length - NAMED, "more file")]
      : conflicts,
  );

  let doing = $state("");
  const isExplained = $derived(doing === "Merging" && conflicts.length > 0);

  function decide(what: string, work: () => Promise<unknown>) {
    void deciding.run(async () => {
      doing = what;
      await work().finally(onstale);
    });
  }

  const merge = () => decide("Merging", () => city.call("worktree.merge", { ...which, version }));
  const push = () => decide("Pushing", () => city.call("worktree.push", { ...which, version }));
  const keep = () => decide("Saving", () => city.call("worktree.keep", which));
  const resolve = () =>
    decide("Sending it back", () => city.call("worktree.revise", { ...which, resolve: true }));
</script>

{#if fate?.type !== "merged"}
  {#if task.result !== "pass" && !fate}
    <p class="small">This work has not passed a check, so read it with care.</p>
  {/if}
  {#if into && worktree.base !== into}
    <p class="small">
      It was made from {worktree.base}, so a merge also brings that into {into}.
    </p>
  {/if}
  {#if conflicts.length > 0}
    <p class="card warn small" role="status">
      <strong>It cannot be merged as it is.</strong> Since the task began, {into} has changed the same
      parts of {listed(clashing)}, so someone must choose between the two versions.
    </p>
  {/if}
  <Problem error={isExplained ? undefined : (deciding.error ?? pushed?.problem)} />
  <fieldset class="row wrap" disabled={deciding.busy}>
    {#if pushed?.pullRequest}
      {const address = $derived(pushed.pullRequest)}
      <button
        class="button primary"
        title={address}
        onclick={() => deciding.run(() => host.openLink(address))}
      >
        See the pull request <ExternalLink size={16} />
      </button>
    {/if}
    {#if conflicts.length > 0 && mayAsk}
      <button {@attach meant} class={["button", { primary: !fate }]} onclick={resolve}>
        Ask {city.nameOf(task.owner ?? "")} to resolve it
      </button>
    {:else if conflicts.length === 0 && into}
      <button {@attach meant} class={["button", { primary: !fate }]} onclick={merge}>
        Merge into {into}
      </button>
    {/if}
    {#if remote && !pushed?.pullRequest && !city.overview.city.private}
      <button {@attach meant} class="button" title="Pushes the branch to {remote}" onclick={push}>
        Push and open a pull request
      </button>
    {/if}
    {#if !fate}<button {@attach meant} class="button" onclick={keep}>Keep the branch</button>{/if}
    {#if deciding.busy && doing}<Busy text={doing} />{/if}
  </fieldset>
{/if}
