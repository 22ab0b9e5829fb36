<script lang="ts">
  import type { ToolKind } from "../bus/protocol.generated";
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

  const { tools }: { tools: ToolUse[] } = $props();
  const failed = $derived(tools.filter(({ body }) => body.status === "failed").length);
</script>

<details class="muted small">
  <summary>
    {counted(tools.length, "step")} of work{#if failed > 0}, {failed} not completed{/if}
  </summary>
  <ul class="plain stack tight">
    {#each tools as { id, body } (id)}
      <li class="row">
        <span class="kind">{NAMES[body.kind]}</span>
        <code class="clip" title={body.title}>{body.title}</code>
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
