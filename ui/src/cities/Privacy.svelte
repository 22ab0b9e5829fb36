<script lang="ts">
  import Lock from "@lucide/svelte/icons/lock";
  import { getCity, SEAT } from "../city/city";
  import Confirm from "../kit/Confirm.svelte";
  import { counted } from "../kit/words";
  import { getMachine } from "../machine/machine.svelte";
  import { EXTERNAL } from "../machine/words";

  const city = getCity();
  const machine = getMachine();
  let confirming = $state(false);

  const { name, private: isPrivate, writable } = $derived(city.overview.city);
  /** Those that cannot work in a private city as they are set up. */
  const barred = $derived(
    city.everyone.filter(({ slug, runtime, provider, model }) => {
      if (runtime === EXTERNAL) return slug !== SEAT;
      const { server, models } = machine.providers.named(provider) ?? {};
      const isLocal = server && models?.find(({ id }) => id === model)?.local !== false;
      return machine.named(runtime) && !isLocal;
    }),
  );

  const change = () => city.call("cities.private", { private: !isPrivate });
</script>

{#snippet promises()}
  <ul class="small">
    <li>Its agents use only a model on this computer, and always work in the cage.</li>
    <li>They reach no website, whatever you allowed before, and no work is uploaded.</li>
    <li>It has no roads to other computers, and no agent joins from outside.</li>
    <li>A letter to another of your cities waits for you.</li>
  </ul>
{/snippet}

<section class="card stack" aria-label="Privacy">
  <div class="row">
    <Lock size={18} color="var(--accent)" />
    <h2 class="grow">Nothing leaves this computer</h2>
    <span class={["pill", { good: isPrivate }]}>{isPrivate ? "On" : "Off"}</span>
  </div>
  {#if isPrivate}
    {@render promises()}
    {#if barred.length > 0}
      <div class="card warn stack tight">
        <p class="label">These cannot work until they have a model on this computer</p>
        <p class="row wrap">
          {#each barred as { slug, name } (slug)}<a href={city.href("agent", slug)}>
              {name}
            </a>{/each}
        </p>
      </div>
    {/if}
  {:else}
    <p class="muted small">
      For confidential papers. Agents then use only a model on this computer, and reach nothing
      else.
    </p>
  {/if}
  <button class="button" disabled={!writable} onclick={() => (confirming = true)}>
    {isPrivate ? "Turn it off…" : "Make this city private…"}
  </button>
</section>

<Confirm
  bind:open={confirming}
  title={isPrivate ? `Let ${name} reach out again?` : `Make ${name} private?`}
  yes={isPrivate ? "Turn it off" : "Make it private"}
  no="Not now"
  tone={isPrivate ? "danger" : "primary"}
  onconfirm={change}
>
  {#if isPrivate}
    <p class="card warn">
      <strong>What its agents have read can then leave this computer.</strong> The websites and roads
      that you allowed before open again. An agent that you move to a provider sends it its earlier conversations.
    </p>
  {:else}
    {@render promises()}
    <p class="small">
      Agents that are at work are stopped at once{barred.length > 0
        ? `, and ${counted(barred.length, "agent")} will need a model on this computer`
        : ""}. A folder that you sync, or share with another city, still carries what is written in
      it.
    </p>
  {/if}
</Confirm>

<style>
  ul {
    display: grid;
    gap: 3px;
    margin: 0;
    padding-left: 20px;
  }
</style>
