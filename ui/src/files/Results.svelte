<script lang="ts">
  import SearchX from "@lucide/svelte/icons/search-x";
  import type { FoundFiles } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { namesIn, shownPath } from "../city/paths";
  import Empty from "../kit/Empty.svelte";
  import { plainly } from "../kit/plainly";
  import Problem from "../kit/Problem.svelte";
  import { fileName } from "../kit/words";
  import type { Findings } from "../search/findings.svelte";
  import Found from "../search/Found.svelte";
  import { hrefOfFound, parentOf } from "./address";
  import { iconOf, many } from "./words";

  const { findings, folder }: { findings: Findings<FoundFiles>; folder?: string } = $props();
  const city = getCity();

  const found = $derived(findings.value);
  const status = $derived.by(() => {
    if (findings.waiting || !found) return "Searching…";
    const count = `${found.more ? "The best " : ""}${many(found.files.length, "result")}`;
    return found.complete ? count : `${count} so far. Some files are still being read.`;
  });
</script>

<div class="stack">
  <Problem error={findings.error} retry={findings.refresh} />
  {#if !findings.error}<p class="muted small" role="status">{status}</p>{/if}
  {#if found && found.files.length > 0}
    <ul class="plain card" aria-label="Results">
      {#each found.files as file (file.file)}
        {const Icon = $derived(iconOf(file.file, file.isFolder))}
        <li>
          <a
            class="row"
            href={hrefOfFound(city, file, { folder })}
            onclick={() => file.isFolder && (findings.text = "")}
          >
            <Icon size={18} color={file.isFolder ? "var(--accent)" : "var(--muted)"} />
            <span class="grow">
              <span class="clip">
                <span class="label">{fileName(file.file)}</span>{file.place &&
                  `, ${file.place.replaceAll(":", ", ")}`}
              </span>
              {#if file.excerpt}<span class="clip muted small">
                  <Found {...file.excerpt} />
                </span>{/if}
            </span>
            <span class="clip muted small where">
              {parentOf(shownPath(city, file.path))?.replaceAll("/", " / ")}
            </span>
          </a>
        </li>
      {/each}
    </ul>
  {:else if found?.complete && !findings.waiting}
    <Empty
      icon={SearchX}
      title="No file has those words"
      text="Try fewer words, or a part of its name."
    />
  {/if}
  {#if found && found.notes.length > 0}
    <details class="muted small">
      <summary>What was not searched</summary>
      <div class="stack tight">
        {#each found.notes as note, index (index)}<p>{plainly(note, namesIn(city))}</p>{/each}
      </div>
    </details>
  {/if}
</div>

<style>
  ul.card {
    padding: 6px;
  }

  a {
    min-height: 38px;
    padding: 6px 10px;
    border-radius: 8px;
    outline-offset: -2px;
    color: inherit;
    text-decoration: none;
  }

  a:hover {
    background: var(--sunk);
  }

  .clip {
    display: block;
  }

  .where {
    flex: none;
    max-width: 28%;
  }

  summary {
    width: fit-content;
  }
</style>
