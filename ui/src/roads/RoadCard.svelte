<script lang="ts">
  import type { Road } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { counted } from "../kit/words";
  import { lastHeard } from "./words";

  const { road, onclosed }: { road: Road; onclosed: () => void } = $props();
  const city = getCity();

  const changing = new Attempt();
  let asking = $state(false);
  const { address } = $derived(road);
  const isRelays = $derived(road.safetyCode !== null && road.problem?.code !== "too_large");

  async function trust(box: HTMLInputElement) {
    await changing.run(() => city.call("road.trust", { address, trusted: box.checked }));
    if (changing.error) box.checked = road.trusted;
  }

  async function disconnect() {
    await city.call("road.disconnect", { address });
    onclosed();
  }
</script>

<section class="card stack" aria-label="The road">
  <header class="row">
    <div class="grow">
      <h2 dir="auto">{road.name}</h2>
      <p class="muted small">
        {road.local ? "On this computer" : `On another computer, as ${address}`} · {lastHeard(road)}
      </p>
    </div>
    <button class="button quiet small" onclick={() => (asking = true)}>Disconnect</button>
  </header>

  {#if road.safetyCode}
    <div>
      <p><span class="label">Safety code</span> <span class="code">{road.safetyCode}</span></p>
      <p class="muted small">
        Check by phone or in person that they see the same. If not, disconnect.
      </p>
    </div>
  {/if}

  {#if !city.ownerChairs}
    <label {@attach meant} class="row">
      <input
        type="checkbox"
        checked={road.trusted}
        onchange={({ currentTarget }) => trust(currentTarget)}
      />
      <span>Trust this road: its letters go straight to the chair</span>
    </label>
  {/if}
  <Problem error={changing.error} />

  {#if isRelays}
    <Problem error={road.problem} retry={() => changing.run(() => city.call("relay.check", {}))}>
      <a class="button" href={city.href("settings", "relay")}>Relay settings</a>
    </Problem>
  {:else}
    <Problem error={road.problem} />
  {/if}
</section>

<Confirm
  bind:open={asking}
  title="Disconnect from {road.name}?"
  yes="Disconnect the road"
  onconfirm={disconnect}
>
  <p>
    No more letters will come or go. Those that you have are kept.
    {#if road.queued > 0}This withdraws {counted(road.queued, "queued letter")}; one that is at the
      relay already may still arrive.{/if}
  </p>
</Confirm>

<style>
  h2 {
    font-size: 18px;
  }

  .code {
    margin-left: 6px;
    font: 600 14px/1.6 var(--mono);
    white-space: nowrap;
  }
</style>
