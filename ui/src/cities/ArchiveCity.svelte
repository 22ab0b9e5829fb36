<script lang="ts">
  import { getCity } from "../city/city";
  import Confirm from "../kit/Confirm.svelte";
  import { listed } from "../kit/words";
  import { go } from "../route";

  const city = getCity();
  let asking = $state(false);

  const { name, demo, writable } = $derived(city.overview.city);
  const working = $derived(city.everyone.filter(({ turn }) => turn).map((agent) => agent.name));

  async function archive() {
    await city.call("cities.archive", {});
    go({ view: "hall" });
  }
</script>

{#if writable && !demo}
  <section class="card row" aria-label="Archive">
    <div class="stack tight grow">
      <h2>Archive</h2>
      <p class="muted small">Put the city away when its work is done. You can bring it back.</p>
    </div>
    <button class="button danger" onclick={() => (asking = true)}>Archive this city…</button>
  </section>
{/if}

<Confirm
  bind:open={asking}
  title="Archive {name}?"
  yes="Archive"
  tone="primary"
  onconfirm={archive}
>
  <p>
    <strong>The folders that you gave its agents are not touched.</strong>
    Its agents, decisions and conversations are kept, and you can restore it from “All cities”.
  </p>
  {#if working.length > 0}
    <p class="card warn">This stops the work of {listed(working)}.</p>
  {/if}
</Confirm>
