<script lang="ts">
  import type { Snippet } from "svelte";
  import { here } from "../route";
  import { isWing, WINGS } from "./wings";

  /** `action` is the screen's one obvious next step. */
  const { action, children }: { action?: Snippet; children: Snippet } = $props();

  const { view } = $derived(here());
  const wing = $derived(isWing(view) ? WINGS[view] : undefined);
</script>

<div class="scroll">
  <div class="page stack loose">
    <header class="row">
      <div class="stack tight grow">
        <h1>{wing?.title}</h1>
        <p class="muted">{wing?.about}</p>
      </div>
      {@render action?.()}
    </header>
    {@render children()}
  </div>
</div>
