<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import { getCity } from "../city/city";
  import { here } from "../route";

  const city = getCity();

  const waiting = $derived(city.overview.pending.find(({ matter }) => matter.type === "records"));
</script>

<!-- It has a card on each of those two screens. -->
{#if waiting && here().view !== "city" && here().view !== "needs-you"}
  <section class="banner warn" aria-label="The city’s records">
    <History size={16} />
    <p class="grow"><strong>{waiting.title}.</strong></p>
    <a class="button small" href={city.href("city")}>See what happened</a>
  </section>
{/if}
