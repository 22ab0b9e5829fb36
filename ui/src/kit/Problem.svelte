<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import type { Snippet } from "svelte";
  import type { BusError } from "../bus/protocol.generated";
  import Details from "./Details.svelte";
  import { labelFor } from "./labels";
  import { getNames } from "./names";
  import { faultOf, told } from "./told";

  type Props = { error?: BusError | null; retry?: () => void; children?: Snippet };
  const { error, retry, children }: Props = $props();
  const names = getNames();

  let box = $state<HTMLElement>();
  const field = $derived(error && faultOf(error)?.field);
  const label = $derived(box && field ? labelFor(field, box) : undefined);
</script>

{#if error}
  {const { message, hint, details } = $derived(told(error, names, label))}
  <div class="problem" role="alert" bind:this={box}>
    <CircleAlert size={18} color="var(--bad)" />
    <div class="stack tight grow">
      <p class="label typed">{message}</p>
      {#if hint}<p class="typed">{hint}</p>{/if}
      {#if retry || children}
        <div class="row wrap actions">
          {#if retry}<button type="button" class="button" onclick={retry}>Try again</button>{/if}
          {@render children?.()}
        </div>
      {/if}
      <Details text={details} />
    </div>
  </div>
{/if}

<style>
  .problem {
    display: flex;
    gap: 10px;
    padding: 12px 14px;
    border: 1px solid color-mix(in srgb, var(--bad) 55%, transparent);
    border-radius: var(--radius);
    background: var(--bad-soft);
    font-size: 13.5px;
    text-align: start;
  }

  .actions {
    margin-top: 4px;
  }
</style>
