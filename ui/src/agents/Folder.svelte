<script lang="ts">
  import FileIcon from "@lucide/svelte/icons/file";
  import FolderIcon from "@lucide/svelte/icons/folder";
  import FolderGit from "@lucide/svelte/icons/folder-git-2";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import X from "@lucide/svelte/icons/x";
  import type { Access, MountKind, Protection } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Chooser from "../kit/Chooser.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { reveal } from "../kit/reveal";
  import { nameAmong } from "../kit/words";
  import { told } from "../kit/told";
  import { Live } from "../live/live.svelte";
  import { recognised, warnings } from "./folders";

  type Props = {
    path: string;
    /** The paths that it is listed with. */
    among: string[];
    kind: MountKind;
    access: Access;
    missing?: boolean;
    /** Leaves out what takes counting. */
    quick?: boolean;
    protection?: Protection;
    /** The owner has shown where it is now. */
    onfound: (path: string) => Promise<unknown>;
    onremove: () => void;
  };
  let {
    path,
    among,
    kind,
    access = $bindable(),
    missing,
    quick,
    protection,
    onfound,
    onremove,
  }: Props = $props();
  const city = getCity();

  const ICONS = { folder: FolderIcon, file: FileIcon, repository: FolderGit, worktree: FolderGit };

  const finding = new Attempt();
  const looked = new Live(() => city.call("folders.inspect", { path, quick }));
  const gone = $derived(missing || looked.error?.code === "not_found");
  const found = $derived(gone || looked.error ? undefined : looked.value);
  const name = $derived(nameAmong(path, among));
  const Icon = $derived(ICONS[found?.kind ?? kind]);
  const cautions = $derived(found ? warnings({ ...found, protection: protection ?? null }) : []);
  const isSample = $derived(city.overview.city.demo && path.includes(city.id));
  const facts = $derived(
    found
      ? [isSample ? "Made up for the demo" : found.shown, ...recognised(found)]
      : gone || looked.error
        ? [path]
        : ["Looking inside…"],
  );
  // Of something that is gone, only the name says whether it was a file.
  const wanted = $derived(kind === "file" || /\.[a-z]\w{1,3}$/i.test(name) ? "files" : "folders");

  const find = (paths: Promise<string[]>) =>
    finding.run(async () => {
      const [now] = await paths;
      if (now) await onfound(now).then(looked.refresh);
    });
</script>

<svelte:window onfocus={() => (gone || looked.error || quick) && looked.refresh()} />

<li class={["card stack", { warn: gone || cautions.length > 0 }]} aria-label={name}>
  <div class="row wrap">
    <div class="row what">
      <span class="icon"><Icon size={18} /></span>
      <div>
        <p class="label clip">{name}</p>
        <p class="muted small" title={path}>
          {#each facts.join(" · ").split(/(?<=\/)/) as part, index (index)}{part}<wbr />{/each}
        </p>
      </div>
    </div>
    <div class="row actions">
      <select class="input" aria-label="Access to {name}" disabled={gone} bind:value={access}>
        <option value="read">Can read</option>
        <option value="write" disabled={!!found?.readOnly}>Can change</option>
      </select>
      <button
        {@attach meant}
        type="button"
        class="button quiet"
        aria-label="Remove {name}"
        title="Take it away from this agent. Nothing is deleted."
        onclick={onremove}
      >
        <X size={17} />
      </button>
    </div>
  </div>
  {#if gone}
    <p class="small">
      <strong>Missing.</strong> It was moved, renamed or deleted, or its drive is not connected.
    </p>
    <div class="row wrap">
      <Chooser {wanted} label="Find it…" onchoose={find} />
      {#if wanted === "files" && kind !== "file"}
        <Chooser wanted="folders" label="It is a folder…" quiet onchoose={find} />
      {/if}
    </div>
    <Problem error={finding.error} />
  {:else}
    <Problem error={looked.error} retry={looked.refresh} />
  {/if}
  {#each cautions as caution (caution)}
    <p class="row small caution" role="status" {@attach !quick && reveal}>
      <TriangleAlert size={16} color="var(--warn)" />{caution}
    </p>
  {/each}
  {#if found?.readOnly}
    <p class="muted small">It can only be read: {told(found.readOnly).message}</p>
  {/if}
</li>

<style>
  li {
    gap: 10px;
    padding: 13px 14px;
  }

  .what {
    flex: 1 1 160px;
    gap: 12px;
  }

  .actions {
    gap: 4px;
  }

  .icon {
    display: grid;
    flex: none;
    padding: 9px;
    border-radius: 10px;
    background: var(--warn-soft);
    color: var(--warn);
  }

  select {
    padding-block: 5.5px;
    font-size: 13.5px;
    font-weight: 600;
  }

  .caution {
    align-items: start;
    gap: 8px;
  }
</style>
