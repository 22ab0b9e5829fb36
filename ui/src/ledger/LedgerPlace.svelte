<script lang="ts">
  import type { LedgerPlan, LedgerStatus } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import PathPicker from "../kit/PathPicker.svelte";
  import Problem from "../kit/Problem.svelte";
  import { listed } from "../kit/words";

  const { ledger }: { ledger: LedgerStatus } = $props();
  const city = getCity();
  const moving = new Attempt();
  let offer = $state.raw<{ folder: string; plan: LedgerPlan }>();

  const init = (folder: string, dryRun: boolean) =>
    city.call("ledger.init", { folder, city: city.id, dryRun });
  const notes = $derived(
    (offer?.plan.files ?? [])
      .filter(({ path, change }) => !path.includes("/") && ["create", "change"].includes(change))
      .map(({ path }) => path),
  );

  async function consider(folder: string) {
    offer = { folder, plan: await init(folder, true) };
  }

  async function move(folder: string) {
    await init(folder, false);
    offer = undefined;
  }
</script>

<p>
  This city's tasks, lessons and history are also kept as plain files, which other people and AI
  apps can read. What they add is taken in, and marked as added outside City Hall. They can approve
  nothing, and erase nothing.
</p>
<div>
  <p class="label">
    {ledger.repository ? "It is kept in a project's folder" : "It is kept with the city"}
  </p>
  <details class="muted small" open={!!ledger.repository}>
    <summary>The folder</summary>
    <p class="typed">{ledger.root}</p>
  </details>
</div>
{#if offer}
  {const { folder, plan } = $derived(offer)}
  <div class="card stack">
    <p class="label typed">Keep it in {folder}?</p>
    <p>
      {plan.adopted
        ? "A history is there already. Its tasks, lessons, agents and rules join this city."
        : "Whoever can read that folder will see the tasks, lessons and history."}
      {#if notes.length > 0}
        A short note is added to {listed(notes)}, so that coding tools find it. What those files say
        now is kept.
      {/if}
    </p>
    <Problem error={moving.error} />
    <div class="row">
      <button
        {@attach meant}
        class="button primary"
        disabled={moving.busy}
        onclick={() => moving.run(() => move(folder))}
      >
        Keep it there
      </button>
      <button class="button quiet" onclick={() => (offer = undefined)}>Cancel</button>
    </div>
  </div>
{:else if city.overview.city.writable && (!ledger.repository || ledger.faults.some(({ path }) => path === ledger.root))}
  <PathPicker
    dialogs={[["folders", "Keep it in a project's folder…"]]}
    typing={{ label: "The project's folder", placeholder: "Or paste its path", action: "Use it" }}
    onpick={consider}
  />
{/if}
