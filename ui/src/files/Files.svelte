<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import { getCity } from "../city/city";
  import Preview from "../documents/Preview.svelte";
  import Modal from "../kit/Modal.svelte";
  import Tabs from "../kit/Tabs.svelte";
  import { fileName } from "../kit/words";
  import { here } from "../route";
  import { fileFindings } from "../search/findings.svelte";
  import { opened } from "./address";
  import AskAbout from "./AskAbout.svelte";
  import Folder from "./Folder.svelte";
  import Folders from "./Folders.svelte";
  import MadeAndChanged from "./MadeAndChanged.svelte";
  import Results from "./Results.svelte";

  /** `folder` is the one that is open. */
  const { folder }: { folder?: string } = $props();
  const city = getCity();

  const findings = fileFindings(city, 60);
  const isChanges = $derived(here().view === "changes");
  const tabs = $derived([
    { label: "Folders", href: city.href("files"), current: !isChanges },
    { label: "Made and changed", href: city.href("changes"), current: isChanges },
  ]);
  const file = $derived(opened());
  const isSearching = $derived(findings.words !== "");
</script>

<div class="files">
  <header class="stack">
    <div class="row">
      <h1 class="grow">Files</h1>
      <label class="search">
        <Search size={16} />
        <input
          class="input"
          type="search"
          aria-label="Search all files"
          placeholder="Search by name or content"
          maxlength="200"
          bind:value={findings.text}
        />
      </label>
    </div>
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (its links hear the keys) -->
    <div onclick={() => (findings.text = "")}><Tabs name="Files" {tabs} /></div>
  </header>

  {#if isSearching}
    <div class="scroll"><Results {findings} {folder} /></div>
  {:else if isChanges}
    <div class="scroll"><MadeAndChanged /></div>
  {:else if folder}
    <Folder path={folder} />
  {:else}
    <div class="scroll"><Folders /></div>
  {/if}
</div>

<Modal
  bind:open={() => file !== undefined, () => city.go("files", folder)}
  title={fileName(file?.path ?? "")}
  wide
>
  {#if file}
    {#key file}
      {const { path, place, quotation } = $derived(file)}
      <Preview reference={place ? `${path}:${place}` : path} {quotation}>
        {#snippet actions()}<AskAbout {path} />{/snippet}
      </Preview>
    {/key}
  {/if}
</Modal>

<style>
  .files {
    --side: clamp(24px, 3.2vw, 48px);
    display: flex;
    flex: 1;
    flex-direction: column;
    width: 100%;
    max-width: 1220px;
    min-height: 0;
    margin-inline: auto;
  }

  header {
    padding: clamp(16px, 3.5vh, 32px) var(--side) 0;
  }

  .scroll {
    padding: 20px var(--side) 32px;
  }

  .search {
    position: relative;
    display: grid;
    align-items: center;
    width: min(320px, 55%);
  }

  .search :global(svg) {
    position: absolute;
    left: 11px;
    color: var(--muted);
  }

  input {
    padding-left: 34px;
    appearance: none;
  }
</style>
