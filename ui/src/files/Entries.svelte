<!-- A list as long as its folder, of which only the rows in sight are drawn. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Access, FolderEntry, FolderListing } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { plainly } from "../kit/plainly";
  import { clock, listed, size } from "../kit/words";
  import { cause, iconOf } from "./words";

  type Props = {
    listing: FolderListing;
    /** Why a file's text could not be read, by its name. */
    unread: Map<string, string>;
    /** The first row in sight. */
    first: number;
    onopen: (entry: FolderEntry) => void;
    onleave: () => void;
  };
  let { listing, unread, first = $bindable(), onopen, onleave }: Props = $props();
  const city = getCity();
  const id = $props.id();

  const [ROW, SPARE] = [36, 12];
  let list = $state<HTMLElement>();
  let height = $state(0);
  let active = $state(0);
  let activeName: string | undefined;

  const inSight = $derived(Math.floor(height / ROW));
  const rows = $derived.by(() => {
    const end = Math.min(listing.total, first + inSight + SPARE);
    const start = Math.max(0, Math.min(first, end - inSight) - SPARE);
    return Array.from({ length: end - start }, (_, offset) => start + offset);
  });
  const entryAt = (row: number) => listing.entries[row - listing.skip];

  function moveTo(row: number) {
    active = Math.max(0, Math.min(row, listing.total - 1));
    activeName = entryAt(active)?.name;
  }

  // Files that come and go move the rows, and the chosen one stays chosen.
  $effect.pre(() => {
    const at = listing.entries.findIndex(({ name }) => name === activeName);
    untrack(() => moveTo(at < 0 ? active : listing.skip + at));
  });

  function whoHolds({ holders }: FolderEntry): string {
    const who = (way: Access, verb: string) => {
      const names = holders.filter((it) => it.access === way).map((it) => city.nameOf(it.agent));
      return names.length > 0 ? [`${listed(names)} can ${verb}`] : [];
    };
    return [...who("write", "change"), ...who("read", "read")].join("; ");
  }

  function steer(event: KeyboardEvent) {
    const entry = entryAt(active);
    const to = {
      ArrowDown: active + 1,
      ArrowUp: active - 1,
      PageDown: active + inSight,
      PageUp: active - inSight,
      Home: 0,
      End: listing.total,
    }[event.key];
    if (to !== undefined && list) {
      moveTo(to);
      list.scrollTop = Math.min(
        active * ROW,
        Math.max(list.scrollTop, (active + 1) * ROW - height),
      );
    } else if (event.key === "Enter" && entry) onopen(entry);
    else if (event.key === "Backspace") onleave();
    else return;
    event.preventDefault();
  }

  function press(row: number) {
    moveTo(row);
    const entry = entryAt(row);
    if (entry) onopen(entry);
  }

  /** The list that led here is gone, and took the focus with it. */
  function takeLostFocus(element: HTMLElement) {
    if (document.activeElement === document.body) element.focus();
  }
</script>

<div
  class="entries"
  role="listbox"
  tabindex="0"
  aria-label="Files and folders"
  aria-activedescendant={rows.includes(active) ? `${id}-${active}` : undefined}
  bind:this={list}
  bind:clientHeight={height}
  onscroll={({ currentTarget }) => (first = Math.max(0, Math.floor(currentTarget.scrollTop / ROW)))}
  onkeydown={steer}
  {@attach takeLostFocus}
>
  <div class="all" role="presentation" style:height="{listing.total * ROW}px">
    {#each rows as row (row)}
      {const entry = $derived(entryAt(row))}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the list hears the keys) -->
      <div
        id="{id}-{row}"
        class="entry row"
        role="option"
        aria-selected={row === active}
        aria-posinset={row + 1}
        aria-setsize={listing.total}
        style:top="{row * ROW}px"
        style:height="{ROW}px"
        onclick={() => press(row)}
      >
        {#if entry}
          {const Icon = $derived(iconOf(entry.name, entry.isFolder))}
          {const why = $derived(entry.unread ?? unread.get(entry.name))}
          <Icon size={17} color={entry.isFolder ? "var(--accent)" : "var(--muted)"} />
          <span class="clip name" title={entry.name}>{entry.name}</span>
          <span class={["clip small grow", why ? "why" : "muted"]} title={why && plainly(why)}>
            {why ? cause(why) : whoHolds(entry)}
          </span>
          <span class="muted small when">{entry.modified && clock(entry.modified)}</span>
          <span class="muted small size">{entry.bytes === null ? "" : size(entry.bytes)}</span>
        {:else}
          <span class="muted" aria-label="Loading">…</span>
        {/if}
      </div>
    {/each}
  </div>
</div>

<style>
  .entries {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    outline: none;
    overflow-anchor: none;
  }

  .all {
    position: relative;
  }

  .entry {
    position: absolute;
    inset-inline: 0;
    padding-inline: 16px;
    cursor: pointer;
    contain: strict;
  }

  .entry:hover {
    background: var(--sunk);
  }

  .entries:focus-visible [aria-selected="true"] {
    border-radius: 8px;
    background: var(--accent-soft);
    box-shadow: inset 0 0 0 2px var(--accent);
  }

  .name {
    font-weight: 500;
  }

  .why {
    color: var(--warn);
  }

  .when,
  .size {
    flex: none;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }

  .size {
    width: 62px;
  }
</style>
