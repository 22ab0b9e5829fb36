<!-- A task's changes in git's own words, and what only a user of git would do with them. -->
<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import type { BranchChanges, Task, Worktree } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";

  type Props = { task: Task; worktree: Worktree; found: BranchChanges; onstale: () => void };
  const { task, worktree, found, onstale }: Props = $props();
  const city = getCity();
  const sending = new Attempt();

  const { fate, name, branch, base, into } = $derived(worktree);
  const { remote, version } = $derived(found);
  const pushed = $derived(fate?.type === "pushed" ? fate : undefined);
  const mayPush = $derived(
    !task.waiting &&
      found.files.length > 0 &&
      fate?.type !== "merged" &&
      !city.overview.city.private,
  );

  const push = () =>
    sending.run(() =>
      city.call("worktree.push", { taskId: task.id, name, version }).finally(onstale),
    );
</script>

<details open={!!pushed}>
  <summary class="muted small">Details, for those who use git</summary>
  <div class="stack">
    <p class="muted small typed">
      {#if fate?.type === "merged"}
        The branch {branch} was merged into {fate.into}.
      {:else}
        On the branch {branch}, made from {base}.
        {#if into}Accepting merges it into {into}.{/if}
        {#if pushed}It was pushed to {pushed.remote}.{/if}
      {/if}
    </p>
    <Problem error={sending.error ?? pushed?.problem} />
    {#if pushed?.pullRequest}
      {const address = $derived(pushed.pullRequest)}
      <button
        class="button small"
        title={address}
        onclick={() => sending.run(() => host.openLink(address))}
      >
        See the pull request <ExternalLink size={16} />
      </button>
    {:else if remote && mayPush}
      <fieldset class="row wrap" disabled={sending.busy}>
        <button {@attach meant} class="button small" title="Pushes to {remote}" onclick={push}>
          Push and open a pull request
        </button>
        {#if sending.busy}<Busy text="Pushing" />{/if}
      </fieldset>
    {/if}
  </div>
</details>
