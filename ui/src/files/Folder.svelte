<!-- One folder. Only the entries around those in sight are asked for. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { tick } from "svelte";
  import type { FileOrder, FolderEntry, UnreadFile } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { fileName } from "../kit/words";
  import { whenChanged } from "../live/live.svelte";
  import { hrefOfFile, parentOf } from "./address";
  import AskAbout from "./AskAbout.svelte";
  import Entries from "./Entries.svelte";
  import Holders from "./Holders.svelte";
  import Unread from "./Unread.svelte";
  import { watching } from "./watching.svelte";
  import { many } from "./words";

  const { path }: { path: string } = $props();
  const city = getCity();

  /** What is asked for is the stretch that is in sight, with one before it and one after. */
  const [STRETCH, REST_MS] = [200, 700];
  let order = $state<FileOrder>("name");
  let first = $state(0);
  let unread = $state.raw<UnreadFile[]>([]);
  let unreadCount = $state<Unread>();

  const skip = $derived(Math.max(0, Math.floor(first / STRETCH) - 1) * STRETCH);
  const live = watching(
    () => city.call("files.list", { path, order, skip, limit: 3 * STRETCH }),
    REST_MS,
  );
  whenChanged(() => [order, skip], live.refresh);
  const listing = $derived(live.error ? undefined : live.value);
  const among = $derived(listing?.entries.map(({ name }) => name) ?? []);
  whenChanged(
    () => among,
    () => tick().then(() => unreadCount?.refresh()),
  );

  // The first step has the name that the owner knows, and not the one that agents write.
  const steps = $derived.by(() => {
    const names = path.split("/");
    const real = listing?.file.split(/[\\/]/).slice(-names.length) ?? [];
    return names.map((name, at) => ({
      name: real[at] ?? name,
      href: city.href("files", names.slice(0, at + 1).join("/")),
    }));
  });

  const showing = new Attempt();
  const show = () =>
    showing.run(() => city.call("documents.open", { reference: path, folder: true }));

  function open({ name, isFolder }: FolderEntry) {
    if (isFolder) city.go("files", `${path}/${name}`);
    else location.hash = hrefOfFile(city, path, { path: `${path}/${name}` });
  }
</script>

<div class="folder">
  <div class="row">
    <nav class="row grow wrap" aria-label="Folder">
      <a href={city.href("files")}>All folders</a>
      {#each steps as { name, href }, at (href)}
        <ChevronRight size={14} color="var(--muted)" />
        {#if at < steps.length - 1}
          <a class="clip" {href}>{name}</a>
        {:else}
          <h2 class="clip">{name}</h2>
        {/if}
      {/each}
    </nav>
    {#if listing}
      <AskAbout {path} />
      <button class="button small" onclick={show}><FolderOpen size={14} /> Show folder</button>
    {/if}
  </div>
  <Problem error={showing.error ?? live.error} />
  {#if listing}
    <div class="row wrap facts">
      <Holders holders={listing.holders} />
      <span class="grow"></span>
      <Unread bind:this={unreadCount} {path} {among} onfound={(found) => (unread = found)} />
    </div>
    <div class="list card">
      <div class="row head small">
        <span class="muted grow" role="status">{many(listing.total, "item")}</span>
        <select aria-label="Order" bind:value={order}>
          <option value="name">By name</option>
          <option value="newest">Newest first</option>
        </select>
      </div>
      {#if listing.total === 0}
        <p class="muted none">This folder is empty.</p>
      {:else}
        <Entries
          {listing}
          unread={new Map(unread.map(({ path, why }) => [fileName(path), why]))}
          bind:first
          onopen={open}
          onleave={() => city.go("files", parentOf(path))}
        />
      {/if}
    </div>
  {/if}
</div>

<style>
  .folder {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 10px;
    min-height: 0;
    padding: 14px var(--side) clamp(14px, 3vh, 28px);
  }

  nav {
    gap: 2px 5px;
  }

  nav a {
    color: var(--muted);
    text-decoration: none;
  }

  nav a:hover {
    text-decoration: underline;
  }

  .facts {
    min-height: 24px;
  }

  .list {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: hidden;
    padding: 0;
  }

  .head {
    flex: none;
    padding: 4px 8px 4px 16px;
    border-bottom: 1px solid var(--line);
  }

  select {
    padding: 3px 28px 3px 8px;
    border: 0;
    border-radius: 7px;
    background: url("../styles/chevron.svg") right 6px center / 14px no-repeat var(--card);
    color: var(--muted);
    appearance: none;
  }

  .none {
    margin: auto;
  }
</style>
