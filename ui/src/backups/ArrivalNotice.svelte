<script lang="ts">
  import PackageOpen from "@lucide/svelte/icons/package-open";
  import { getCity } from "../city/city";
  import { here } from "../route";

  const city = getCity();

  const waiting = $derived(city.overview.pending.find(({ matter }) => matter.type === "adoption"));
</script>

{#if waiting && here().view === "hall"}
  <section class="banner warn" aria-label="Made elsewhere">
    <PackageOpen size={16} />
    <p class="grow"><strong>{waiting.title}.</strong></p>
    <a class="button small" href={city.href("city")}>Have a look</a>
  </section>
{/if}
