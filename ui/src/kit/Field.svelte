<script lang="ts">
  import type { Snippet } from "svelte";

  type Props = {
    label: string;
    /** The command's field that it fills, so that a refusal can name it by its label. */
    name?: string;
    hint?: string;
    optional?: boolean;
    /** The control, which is given the attributes that tie it to its label. */
    children: Snippet<[{ id: string; class: string; "aria-describedby": string }]>;
  };
  const { label, name, hint, optional = false, children }: Props = $props();
  const id = $props.id();
</script>

<div class="stack tight">
  <div>
    <label class="label" for={id} data-field={name}>{label}</label>
    {#if optional}<span class="muted small">optional</span>{/if}
  </div>
  {@render children({ id, class: "input", "aria-describedby": `${id}-hint` })}
  {#if hint}<p id="{id}-hint" class="muted small">{hint}</p>{/if}
</div>
