<script lang="ts">
  import FileDiff from "@lucide/svelte/icons/file-diff";
  import type { BranchChanges, Task, Worktree } from "../bus/protocol.generated";
  import { KINDS } from "../changes/words";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { counted, fileName } from "../kit/words";
  import { whenChanged } from "../live/live.svelte";
  import Decide from "./Decide.svelte";
  import GitDetails from "./GitDetails.svelte";
  import Outside from "./Outside.svelte";
  import Patch from "./Patch.svelte";
  import { badgeOf } from "./words";

  type Props = {
    task: Task;
    worktree: Worktree;
    found: BranchChanges;
    mayAsk: boolean;
    onstale: () => void;
  };
  const { task, worktree, found, mayAsk, onstale }: Props = $props();

  const FEW = 12;
  const name = $derived(fileName(worktree.repository));
  const isOver = $derived(task.status === "settled" || task.status === "abandoned");
  const count = $derived(found.files.length + found.more);
  const total = $derived(count + (found.work?.outside ?? 0));

  const { fate } = $derived(worktree);
  const isDiscarded = $derived(fate?.type === "discarded");
  const isApart = $derived(!isDiscarded && fate?.type !== "merged");
  const heading = $derived(
    isDiscarded ? "Changes" : total > 0 ? counted(total, "file") : "No changes yet",
  );

  let card = $state<HTMLElement>();
  // A decision takes its button away, and the keyboard's place with it.
  whenChanged(
    () => fate?.type,
    () => document.activeElement === document.body && card?.focus({ preventScroll: true }),
  );

  let all = $state(false);
  let opened = $state<Record<number, boolean>>({});
</script>

<section class="card stack" aria-label="Changes in {name}" tabindex="-1" bind:this={card}>
  <div class="row wrap">
    <FileDiff size={18} color="var(--muted)" />
    <h3 class="grow">{heading} in {name}</h3>
    {#if isOver && fate}<Pill {...badgeOf(fate)} />{/if}
    {#if !isOver}<button class="button small quiet" onclick={onstale}>Look again</button>{/if}
  </div>
  {#if isApart}
    <p class="muted small">
      The task has a copy of its own. Your folder changes only if you accept.
    </p>
  {:else if isDiscarded}
    <p class="muted small">Your folder is as it was.</p>
  {/if}

  {#if count > 0 && !isDiscarded}
    <ul class="plain">
      {#each all ? found.files : found.files.slice(0, FEW) as file, at (at)}
        <li>
          <details bind:open={opened[at]}>
            <summary class="row">
              <span class="path grow clip" title={file.path}>{file.path}</span>
              <span class="muted small">{KINDS[file.kind]}</span>
              {#if file.added}<span class="small added">+{file.added}</span>{/if}
              {#if file.removed}<span class="small removed">−{file.removed}</span>{/if}
            </summary>
            {#if opened[at]}
              {#key found.version}
                <Patch taskId={task.id} name={found.name} work={found.work} path={file.path} />
              {/key}
            {/if}
          </details>
        </li>
      {/each}
    </ul>
    {#if !all && found.files.length > FEW}
      <button class="button small quiet" onclick={() => (all = true)}>
        Show more ({count - FEW})
      </button>
    {:else if found.more > 0}
      <p class="muted small">And {counted(found.more, "more file")}, too many to list.</p>
    {/if}
  {/if}

  <Outside {found} isRemoved={worktree.state === "removed"} />
  <Problem error={found.problem} retry={onstale} />
  {#if total > 0 && !isOver}
    <p class="muted small">You can accept the changes once the task is over.</p>
  {:else if total > 0 && isApart}
    <Decide {task} {worktree} {found} {mayAsk} {onstale} />
  {/if}
  {#if !isDiscarded}<GitDetails {task} {worktree} {found} {onstale} />{/if}
</section>

<style>
  section {
    gap: 8px;
  }

  li {
    border-top: 1px solid var(--line);
  }

  summary {
    min-height: 34px;
  }

  summary::before {
    flex: none;
    margin-right: 0;
  }

  .path {
    color: var(--accent);
    font-weight: 550;
  }

  .added {
    color: var(--good);
  }

  .removed {
    color: var(--bad);
  }
</style>
