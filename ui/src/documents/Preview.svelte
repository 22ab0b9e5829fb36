<!-- A document as it looks, opened at a cited place. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import FileQuestion from "@lucide/svelte/icons/file-question";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import type { Snippet } from "svelte";
  import type { DocumentView, Slug, ViewDocument } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Empty from "../kit/Empty.svelte";
  import { plainly } from "../kit/plainly";
  import Problem from "../kit/Problem.svelte";
  import { capitalised, fileName } from "../kit/words";
  import { Live } from "../live/live.svelte";
  import Grid from "./Grid.svelte";
  import Members from "./Members.svelte";
  import Page from "./Page.svelte";
  import PageText from "./PageText.svelte";
  import Paging from "./Paging.svelte";
  import Prose from "./Prose.svelte";
  import { Quotation } from "./quotation.svelte";
  import { zoomed } from "./zoom";

  type Props = {
    /** `reference` is a citation or a path, in the folders of `agent` or else in all of the city's. */
    agent?: Slug;
    reference: string;
    /** Words to mark at the cited place. */
    quotation?: string;
    /** More buttons for its bar. */
    actions?: Snippet;
  };
  const { agent, reference, quotation, actions }: Props = $props();
  const city = getCity();

  type Where = Pick<ViewDocument, "within" | "sheet" | "page">;
  let where = $state.raw<Where>({});
  let zoom = $state(1);
  let asText = $state(false);
  let stage = $state<HTMLElement>();

  const quoted = new Quotation();
  const live = new Live<DocumentView>(async () => {
    const input = { agent, reference, quotation, ...where };
    const view = await city.call("files.view", input);
    if (quotation) quoted.seek(view, (page) => city.call("files.boxes", { ...input, page }));
    return view;
  });
  const view = $derived(live.error ? undefined : live.value);
  const within = $derived(where.within ?? live.value?.within ?? []);
  const sheet = $derived(view?.content.type === "grid" ? view.content.sheet : undefined);
  const source = $derived({ agent, reference, within: view?.within ?? within });
  const isPage = $derived(view?.content.type === "page");
  const whyUnread = $derived(
    live.error?.code === "unread" ? live.error.message.split(" was not shown: ").at(-1) : undefined,
  );

  function go(to: Where) {
    where = to;
    live.refresh();
    // The button that was pressed may be about to go.
    if (to.page === undefined) stage?.focus();
  }

  function turn(page: number) {
    if (view && page >= 1 && page <= view.pages) go({ within, sheet, page });
  }

  function steer(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey || !stage || !view) return;
    const isWhole = stage.scrollWidth <= stage.clientWidth;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const way = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (step && isWhole) turn((where.page ?? view.page) + step);
    else if (way) zoom = zoomed(zoom, way);
    else return;
    event.preventDefault();
  }

  const opening = new Attempt();
  const open = (folder: boolean) =>
    opening.run(() => city.call("documents.open", { agent, reference, within, folder }));

  /** A new page begins at its top, unless something on it is marked. */
  function settle(element: HTMLElement) {
    const marked = element.querySelector(".quoted") ?? element.querySelector(".cited");
    stage?.scrollTo(0, 0);
    marked?.scrollIntoView({ block: "center", inline: "nearest" });
  }
</script>

<div class="viewer">
  <div class="bar row wrap">
    {#if within.length > 0}
      {const outer = $derived(within.at(-2) ?? fileName(live.value?.path ?? "the file"))}
      <button class="button small back" onclick={() => go({ within: within.slice(0, -1) })}>
        <ArrowLeft size={14} /> <span class="clip">Back to {outer}</span>
      </button>
    {/if}
    {#if view}<Paging page={view.page} pages={view.pages} onturn={turn} bind:zoom />{/if}
    {#if isPage}
      <button class="button small quiet" onclick={() => (asText = !asText)}>
        {asText ? "Show the page" : "Show its text"}
      </button>
    {/if}
    <span class="grow"></span>
    {@render actions?.()}
    <button class="button small" onclick={() => open(true)}>
      <FolderOpen size={14} /> Show folder
    </button>
    <button class="button small" onclick={() => open(false)}>
      <ExternalLink size={14} /> Open in its own app
    </button>
  </div>
  <Problem error={opening.error} />
  {#if view && quoted.isOn(view) && quoted.standing}
    <p class="standing small" role="status">{quoted.standing}</p>
  {/if}

  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (the keyboard scrolls it, and turns its pages) -->
  <div
    class={["stage", { grid: sheet !== undefined }]}
    role="region"
    aria-label={within.at(-1) ?? fileName(view?.path ?? reference)}
    tabindex="0"
    data-first
    style:--zoom={zoom}
    bind:this={stage}
    onkeydown={steer}
  >
    {#if view}
      {#key view}
        {const { content, members, page, path } = $derived(view)}
        <div class="leaf" {@attach settle}>
          {#if content.type === "page" && asText}
            <PageText {agent} reference={[path, ...view.within, `page ${page}`].join(":")} />
          {:else if content.type === "page"}
            <Page {...content} {source} {page} boxes={quoted.isOn(view) ? quoted.boxes : []} />
          {:else if content.type === "grid"}
            <Grid {...content} />
          {:else}
            <Prose {...content} isAll={members.length === 0}>
              <Members {members} {source} onopen={(name) => go({ within: [...within, name] })} />
            </Prose>
          {/if}
          {#if content.type === "grid"}
            <Members {members} {source} onopen={(name) => go({ within: [...within, name] })} />
          {/if}
        </div>
      {/key}
    {:else if whyUnread}
      <Empty
        icon={FileQuestion}
        title="It cannot be shown here"
        text={capitalised(plainly(whyUnread))}
      />
    {:else if live.error}
      <div class="alone"><Problem error={live.error} retry={live.refresh} /></div>
    {:else}
      <div class="alone"><Busy text="Opening…" /></div>
    {/if}
  </div>

  {#if view?.content.type === "grid" && view.content.sheets.length > 0}
    <div class="sheets row" role="group" aria-label="Sheets">
      {#each view.content.sheets as name (name)}
        <button aria-pressed={name === sheet} onclick={() => go({ within, sheet: name })}>
          {name}
        </button>
      {/each}
    </div>
  {/if}
  {#if view && view.notes.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
    <p class="notes muted small" tabindex="0">{view.notes.join(" ")}</p>
  {/if}
</div>

<style>
  /* A page wants all the room that its dialog can have. */
  :global(div.modal:has(.viewer)) {
    width: min(1080px, 96vw);
    height: 94vh;
    max-height: none;
  }

  :global(div.modal div.body:has(> .viewer)) {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 10px;
    min-height: 0;
    padding: 10px 14px 14px;
  }

  .viewer {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 8px;
    min-height: 300px;
  }

  .bar {
    gap: 6px;
  }

  .back {
    max-width: 220px;
  }

  .stage {
    position: relative;
    flex: 1 1 0;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    outline-offset: -1px;
    background: var(--sunk);
  }

  .grid {
    background: var(--card);
  }

  /* It lies over the page, which so does not move when it goes. */
  .standing {
    position: absolute;
    bottom: 18px;
    z-index: 1;
    align-self: center;
    max-width: 90%;
    padding: 6px 14px;
    border: 1px solid var(--warn-line);
    border-radius: 16px;
    background: var(--card);
    box-shadow: var(--shadow);
  }

  .alone {
    display: grid;
    place-content: center;
    height: 100%;
    padding: 24px;
  }

  .sheets {
    flex: none;
    gap: 4px;
    overflow-x: auto;
    padding: 2px;
  }

  .sheets button {
    flex: none;
    padding: 4px 12px;
    border-radius: 8px;
    outline-offset: 0;
    color: var(--muted);
    font-size: 13px;
    font-weight: 600;
  }

  .sheets [aria-pressed="true"] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .notes {
    flex: none;
    max-height: 3em;
    overflow-y: auto;
  }
</style>
