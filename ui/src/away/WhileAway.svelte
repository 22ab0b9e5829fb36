<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import { getCity } from "../city/city";
  import Modal from "../kit/Modal.svelte";
  import { Absence } from "./away.svelte";
  import OnDemand from "../kit/OnDemand.svelte";
  import { headline } from "./words";

  const TITLE = "While you were away";
  const absence = new Absence(getCity());
  let open = $state(false);

  function dismiss() {
    open = false;
    absence.dismiss();
  }
</script>

<svelte:window
  onblur={absence.leave}
  onfocus={absence.comeBack}
  onhashchange={() => (open = false)}
/>

{#if absence.summary}
  <section class="banner accent" aria-label={TITLE}>
    <History size={16} />
    <p class="grow"><strong>{TITLE}:</strong> {headline(absence.summary)}.</p>
    <button class="button small primary" onclick={() => (open = true)}>Catch up</button>
    <button class="button small" onclick={dismiss}>Dismiss</button>
  </section>
{/if}

<Modal bind:open title={TITLE}>
  {#if absence.summary}{const away = $derived(absence.summary)}<OnDemand
      load={() => import("./Missed.svelte")}
    >
      {#snippet children(Missed)}<Missed {away} onleave={() => (open = false)} />{/snippet}
    </OnDemand>{/if}
  <button class="button primary" onclick={dismiss}>I’m caught up</button>
</Modal>
