<script lang="ts">
  import Field from "./Field.svelte";
  import type { Option } from "./words";

  /** A value from a list that may be stale or empty, so that another can always be typed. */
  type Props = { label: string; unset: string; options: Option[]; value: string };
  let { label, unset, options, value = $bindable() }: Props = $props();

  /** No name that can be typed in one line holds a line break. */
  const OTHER = "\n";
  let typing = $state(false);

  const unlisted = $derived(value !== "" && options.every((option) => option.value !== value));
  const hint = $derived(
    options.length > 0 && unlisted ? "The AI app does not list this one." : undefined,
  );

  function choose(chosen: string) {
    typing = chosen === OTHER;
    if (chosen !== OTHER) value = chosen;
  }
</script>

<Field {label} {hint}>
  {#snippet children(control)}
    {#if options.length > 0}
      <select {...control} bind:value={() => (typing || unlisted ? OTHER : value), choose}>
        <option value="">{unset}</option>
        {#each options as { value, label } (value)}<option {value}>{label}</option>{/each}
        <option value={OTHER}>Another…</option>
      </select>
      {#if typing || unlisted}
        <input
          class="input"
          aria-label="{label}, by name"
          bind:value
          oninput={() => choose(OTHER)}
        />
      {/if}
    {:else}
      <input {...control} placeholder={unset} bind:value />
    {/if}
  {/snippet}
</Field>
