<script lang="ts">
  import type { IndexProgress } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Meter from "../kit/Meter.svelte";
  import { counted } from "../kit/words";
  import { getMachine } from "../machine/machine.svelte";

  /** The work on one folder that follows its words. */
  const { progress }: { progress: IndexProgress } = $props();
  const { scans, meanings } = $derived(progress);
  const city = getCity();
  const { models } = getMachine();

  const stages = $derived([
    { ...scans, label: "Reading scans", unit: "page" },
    { ...meanings, label: "Preparing to search by meaning", unit: "file" },
  ]);
</script>

{#each stages.filter(({ left, running }) => running && left > 0) as stage (stage.label)}
  {const { label, unit, done, left } = $derived(stage)}
  <Meter
    {label}
    text="{label}: {done} of {counted(done + left, unit)}…"
    share={done / (done + left)}
  />
{/each}
{#if scans.left > 0 && models.status?.scans === false}
  <p>
    {counted(scans.left, "page")} with scans or pictures cannot be read without
    <a href={city.href("settings", "documents")}>the models</a>.
  </p>
{:else if scans.done > 0 && scans.left === 0}
  <p>It has read the scans or pictures on {counted(scans.done, "page")}.</p>
{/if}
