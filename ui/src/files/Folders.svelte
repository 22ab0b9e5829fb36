<!-- All the folders that the city's agents were given. -->
<script lang="ts">
  import FolderIcon from "@lucide/svelte/icons/folder";
  import { getCity, SEAT } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { nameAmong } from "../kit/words";
  import { hrefOfFile } from "./address";
  import Holders from "./Holders.svelte";
  import Unread from "./Unread.svelte";
  import { watching } from "./watching.svelte";
  import { iconOf } from "./words";

  const city = getCity();
  const live = watching(() => city.call("files.folders", {}), 1500);
  const targets = $derived(live.value?.map(({ target }) => target) ?? []);
  const first = $derived(city.overview.agents[0]?.slug ?? SEAT);
</script>

<Problem error={live.error} retry={live.refresh} />
{#if live.value?.length === 0}
  <Empty
    icon={FolderIcon}
    title="No folders yet"
    text="Give an agent a folder of your documents. You can then browse and search it here, and see all that agents make in it."
  >
    <a class="button primary" href={city.href("agent", first)}>
      Give {city.nameOf(first)} a folder
    </a>
  </Empty>
{/if}
<ul class="plain">
  {#each live.value ?? [] as { name, target, isFile, missing, holders } (target)}
    {const Icon = $derived(iconOf(target, !isFile))}
    <li class="card stack">
      <div class="row">
        <span class="icon"><Icon size={20} /></span>
        <div class="grow">
          <h2 class="clip">
            <a
              href={isFile ? hrefOfFile(city, undefined, { path: name }) : city.href("files", name)}
            >
              {nameAmong(target, targets)}
            </a>
          </h2>
          <p class="muted small clip">{target}</p>
        </div>
        {#if missing}<Pill text="Missing" tone="bad" />{/if}
      </div>
      <Holders {holders} />
      {#if !missing}{#key name}<Unread path={name} />{/key}{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(280px, 1fr));
    gap: 14px;
  }

  li {
    position: relative;
  }

  li:hover {
    border-color: var(--accent);
  }

  h2 a {
    color: inherit;
    outline: none;
    text-decoration: none;
  }

  /* The whole card is the link. */
  h2 a::after {
    content: "";
    position: absolute;
    inset: 0;
    border-radius: var(--radius);
  }

  h2 a:focus-visible::after {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }

  .icon {
    display: grid;
    flex: none;
    padding: 10px;
    border-radius: 11px;
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
