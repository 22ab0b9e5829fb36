<script lang="ts">
  import Circle from "@lucide/svelte/icons/circle";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleX from "@lucide/svelte/icons/circle-x";
  import { bare, isGuardrail } from "./words";

  const { of }: { of: { criterion: string; met?: boolean }[] } = $props();
</script>

<ul class="plain stack tight" aria-label="Points to check">
  {#each of as { criterion, met } (criterion)}
    <li class="row">
      {#if met === undefined}
        <Circle size={16} color="var(--edge)" />
      {:else if met}
        <CircleCheck size={16} color="var(--good)" /><span class="unseen">Met:</span>
      {:else}
        <CircleX size={16} color="var(--bad)" /><span class="unseen">Not met:</span>
      {/if}
      <span class="typed" dir="auto">{bare(criterion)}</span>
      {#if isGuardrail(criterion)}<span class="pill">Standing check</span>{/if}
    </li>
  {/each}
</ul>
