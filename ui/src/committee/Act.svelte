<script lang="ts">
  import { getCity } from "../city/city";
  import Export from "../documents/Export.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import Problem from "../kit/Problem.svelte";

  const { id }: { id: string } = $props();
  const city = getCity();

  const act = city.live((ask) => ask("committee.act", { deliberationId: id }));
</script>

<Problem error={act.error} retry={act.refresh} />
{#if act.value}
  <Export source={{ type: "act", deliberationId: id }} markdown={act.value.markdown} />
  <Markdown text={act.value.markdown} />
  <details class="muted small">
    <summary>Where it is kept</summary>
    <code>{act.value.path}</code>
  </details>
{/if}
