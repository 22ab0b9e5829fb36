<script lang="ts">
  import type { Snippet } from "svelte";
  import Tabs from "../kit/Tabs.svelte";
  import { here } from "../route";
  import { getCity } from "./city";
  import { ASSEMBLY, viewsOf, WORK } from "./wings";

  /** `action` is the screen's one obvious next step. */
  const { action, children }: { action?: Snippet; children: Snippet } = $props();
  const city = getCity();

  const wing = $derived(viewsOf(WORK).includes(here().view) ? WORK : ASSEMBLY);
  const tabs = $derived(
    wing.tabs.map(({ view, label }) => ({
      label,
      href: city.href(view),
      current: view === here().view,
    })),
  );
</script>

<div class="scroll">
  <div class="page stack loose">
    <header class="row">
      <div class="stack tight grow">
        <h1>{wing.title}</h1>
        <p class="muted">{wing.about}</p>
      </div>
      {@render action?.()}
    </header>
    <Tabs name={wing.title} {tabs} />
    {@render children()}
  </div>
</div>
