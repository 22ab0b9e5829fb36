<script lang="ts">
  import Gauge from "@lucide/svelte/icons/gauge";
  import Lock from "@lucide/svelte/icons/lock";
  import Pause from "@lucide/svelte/icons/pause";
  import ShieldOff from "@lucide/svelte/icons/shield-off";
  import WhileAway from "../away/WhileAway.svelte";
  import { getCity } from "../city/city";
  import ArrivalNotice from "../backups/ArrivalNotice.svelte";
  import SetbackNotice from "../backups/SetbackNotice.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { here } from "../route";
  import { percent } from "../usage/words";

  const city = getCity();
  const resuming = new Attempt();

  const { paused, budget } = $derived(city.overview);
  const { demo, writable } = $derived(city.overview.city);
  const spent = $derived(paused === "budget");
</script>

{#snippet leadTo(view: "usage" | "settings" | "city" | "needs-you", label: string, id?: string)}
  {#if here().view !== view}<a class="button small" href={city.href(view, id)}>{label}</a>{/if}
{/snippet}

<div aria-live="polite">
  {#if !writable}
    <p class="banner warn">
      <Lock size={16} />
      <span class="grow">
        <strong>This city is read-only.</strong> Its files are left as they are, and no agent starts.
      </span>
      {@render leadTo("city", "See why")}
    </p>
  {/if}
  <SetbackNotice />
  <ArrivalNotice />

  {#if (spent && here().view === "needs-you") || (demo && paused === "owner")}
    <!-- It has a card there, and the demo has a button of its own. -->
  {:else if paused === "settings"}
    <section class="banner warn" aria-label="Paused">
      <Pause size={16} />
      <p class="grow">
        <strong>A setting that limits spending cannot be read.</strong>
        No agent starts until its line is mended.
      </p>
      {@render leadTo("needs-you", "See which")}
    </section>
  {:else if paused}
    <section class="banner warn" aria-label="Paused">
      <Pause size={16} />
      <p class="grow">
        {#if spent}
          <strong>Today’s budget is spent, so the city is paused.</strong>
          Resuming allows as much again today.
        {:else}
          <strong>The city is paused.</strong> No agent works, and messages wait until you resume.
        {/if}
      </p>
      {#if spent}{@render leadTo("usage", "See usage")}{/if}
      <button
        {@attach meant}
        class="button small primary"
        disabled={resuming.busy}
        onclick={() => resuming.run(() => city.call("city.resume", {}))}
      >
        Resume
      </button>
    </section>
    <Problem error={resuming.error} />
  {:else if budget.level !== "fine"}
    <section class="banner warn" aria-label="Budget">
      <Gauge size={16} />
      <p class="grow">
        <strong>{percent(budget.used)} of today’s budget is used.</strong>
        When it is spent, the city pauses.
      </p>
      {@render leadTo("usage", "See usage")}
    </section>
  {/if}

  {#if city.cage?.kind === "none" && !demo}
    <section class="banner warn" aria-label="No cage">
      <ShieldOff size={16} />
      <p class="grow">
        {#if city.cage.agreed}
          <strong>Agents are not caged.</strong> Nothing keeps them to their own folders.
        {:else}
          <strong>This computer has no cage</strong> to keep agents to their own folders. No agent starts
          until you mend it, or agree to do without.
        {/if}
      </p>
      {@render leadTo("settings", city.cage.agreed ? "See why" : "See how", "cage")}
    </section>
  {/if}

  {#if !demo}<WhileAway />{/if}
</div>
