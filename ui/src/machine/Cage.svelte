<script lang="ts">
  import type { CageKind, CageStatus } from "../bus/protocol.generated";
  import Busy from "../kit/Busy.svelte";
  import Details from "../kit/Details.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import CageChoice from "./CageChoice.svelte";
  import { getMachine } from "./machine.svelte";

  const MAKERS: Partial<Record<CageKind, string>> = {
    bubblewrap: "It is made by Bubblewrap, a part of your system.",
    seatbelt: "It is made by Seatbelt, a part of macOS.",
  };

  const { cage }: { cage?: CageStatus } = $props();
  const machine = getMachine();
</script>

<div class={["card stack", { warn: cage?.kind === "none" }]}>
  <div class="row">
    <h3>{!cage ? "Not checked" : cage.kind === "none" ? "No cage" : "Agents are caged"}</h3>
    {#if cage?.kind !== "none"}
      {#if machine.cageCheck.busy}
        <Busy text="Checking…" />
      {:else if cage}
        <Pill text="In force" tone="good" />
      {/if}
      <span class="grow"></span>
      <button class="button small" onclick={() => machine.checkCage()}>Check again</button>
    {/if}
  </div>
  {#if cage?.kind === "none"}
    <CageChoice {cage} />
  {:else}
    {#if cage}<p class="small">
        An agent asks you before it sends anything, except to its own provider.
      </p>
      <Details text={MAKERS[cage.kind]} />{/if}
    <Problem error={machine.cageCheck.error} />
  {/if}
</div>

<style>
  .card {
    gap: 6px;
    padding-block: 12px;
  }
</style>
