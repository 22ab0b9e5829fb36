<script lang="ts">
  import type { Snippet } from "svelte";
  import type { AdoptionFinding } from "../bus/protocol.generated";
  import { getCity } from "../city/city";

  const { finding, children }: { finding: AdoptionFinding; children: Snippet } = $props();
  const city = getCity();
</script>

<li class="card stack tight">
  <div class="row">
    <p class="grow typed"><strong>{city.nameOf(finding.agent)}</strong> · {finding.what}</p>
    {@render children()}
  </div>
  {#if finding.text}<code>{finding.text}</code>{/if}
</li>

<style>
  li {
    padding: 9px 12px;
  }

  /* All of it is shown, in the order in which it runs, whatever characters it holds. */
  code {
    font-size: 12.5px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    unicode-bidi: bidi-override;
  }
</style>
