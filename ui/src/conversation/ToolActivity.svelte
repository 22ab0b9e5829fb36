<script lang="ts">
  import type { Slug, ToolKind } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { withShownPaths } from "../city/paths";
  import Open from "../documents/Open.svelte";
  import { counted } from "../kit/words";
  import type { ToolUse } from "./entries";

  const NAMES: Record<ToolKind, string> = {
    read: "Reading",
    search: "Searching",
    edit: "Changing",
    run: "Running",
    fetch: "Web",
    city: "City",
    other: "Tool",
  };

  const { agent, tools }: { agent: Slug; tools: ToolUse[] } = $props();
  const city = getCity();

  /** The file that a step has changed, if its title ends with one in the agent's folders. */
  function changedBy({ kind, status, title }: ToolUse["body"]): string | undefined {
    if (kind !== "edit" || status === "running" || status === "failed") return;
    const starts = city.agent(agent)?.mounts.flatMap((it) => [it.target, `mounts/${it.name}`]);
    const start = starts?.find((it) => title.includes(it));
    return start && title.slice(title.indexOf(start));
  }

  const failed = $derived(tools.filter(({ body }) => body.status === "failed").length);
</script>

<details class="muted small">
  <summary>
    {counted(tools.length, "step")} of work{#if failed > 0}, {failed} not completed{/if}
  </summary>
  <ul class="plain stack tight">
    {#each tools as { id, body } (id)}
      {const reference = $derived(changedBy(body))}
      <li class="row">
        <span class="kind">{NAMES[body.kind]}</span>
        {#if body.kind === "run"}
          <code class="clip" title={body.title}>{body.title}</code>
        {:else}
          {const title = $derived(withShownPaths(city, body.title, agent))}
          <span class="clip" {title}>{title}</span>
        {/if}
        {#if reference}<Open {agent} {reference} />{/if}
        {#if body.status === "running"}<span class="pill">Under way</span>{/if}
        {#if body.status === "failed"}<span class="pill bad">Not completed</span>{/if}
      </li>
    {/each}
  </ul>
</details>

<style>
  summary {
    width: fit-content;
  }

  ul {
    margin: 6px 0 0 4px;
    padding-left: 12px;
    border-left: 2px solid var(--line);
  }

  .kind {
    flex: none;
    width: 64px;
  }
</style>
