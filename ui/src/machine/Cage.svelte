<script lang="ts">
  import type { CageKind, CageStatus } from "../bus/protocol.generated";
  import Busy from "../kit/Busy.svelte";
  import Copyable from "../kit/Copyable.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "./machine.svelte";

  const NAMES: Record<CageKind, string> = {
    bubblewrap: "Your system’s cage, Bubblewrap",
    seatbelt: "Your Mac’s cage, Seatbelt",
    none: "No cage",
  };

  const { cage }: { cage?: CageStatus } = $props();
  const machine = getMachine();
</script>

<div class={["card stack", { warn: cage?.kind === "none" }]}>
  <div class="row">
    <h3>{cage ? NAMES[cage.kind] : "Not checked"}</h3>
    {#if machine.cageCheck.busy}
      <Busy text="Checking…" />
    {:else if cage && cage.kind !== "none"}
      <Pill text="In force" tone="good" />
    {/if}
    <span class="grow"></span>
    <button class="button small" onclick={() => machine.checkCage()}>Check again</button>
  </div>
  {#if cage?.kind === "none"}
    <p>
      <strong>Agents have your power over this computer.</strong>
      They ask before each change or command, unless you told them not to.
    </p>
    {#if cage.problem}<p class="small typed">{cage.problem.message} {cage.problem.hint}</p>{/if}
    {#if cage.fix}
      <p class="small">
        To mend it, open your computer’s Terminal app, paste this and press Enter. Then check again.
      </p>
      <Copyable text={cage.fix} />
    {/if}
  {:else if cage}
    <p class="small">
      It does not close the network: an agent can send what it reads to any address.
    </p>
  {/if}
  <Problem error={machine.cageCheck.error} />
</div>

<style>
  .card {
    gap: 6px;
    padding-block: 12px;
  }
</style>
