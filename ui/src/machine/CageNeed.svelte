<script lang="ts">
  import ShieldOff from "@lucide/svelte/icons/shield-off";
  import type { CageStatus } from "../bus/protocol.generated";
  import CageChoice from "./CageChoice.svelte";

  const { cage }: { cage: CageStatus } = $props();
  const HEADING = "Your agents are waiting for a cage";
</script>

<section class="card warn stack" aria-label={HEADING}>
  <h3 class="row"><ShieldOff size={20} /> {HEADING}</h3>
  <p>A cage keeps each agent to its own folders. Your messages wait, and none is lost.</p>
  <CageChoice {cage} />
</section>
