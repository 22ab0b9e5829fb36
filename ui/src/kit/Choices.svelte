<script lang="ts" generics="T extends string">
  import type { Option } from "./words";

  type Props = {
    legend: string;
    /** As a `Field`'s `name`. */
    field?: string;
    /** For a screen whose heading already asks the question. */
    hideLegend?: boolean;
    /** One under another, for options that form a scale. */
    stacked?: boolean;
    /** Whether it is fine to tick none of many. */
    optional?: boolean;
    options: Option<T>[];
    chosen: T | T[];
    onchoose: (value: T) => void;
  };
  const {
    legend,
    field,
    hideLegend = false,
    stacked = false,
    optional = false,
    options,
    chosen,
    onchoose,
  }: Props = $props();
  const name = $props.id();

  const many = $derived(Array.isArray(chosen));
  const isChosen = (value: T) =>
    Array.isArray(chosen) ? chosen.includes(value) : chosen === value;
</script>

<fieldset>
  <legend class={hideLegend ? "unseen" : "label"} data-field={field}>{legend}</legend>
  <div class={["choices", { stacked }]}>
    {#each options as { value, label, hint, disabled }, index (value)}
      <label class={{ chosen: isChosen(value), disabled }}>
        <input
          type={many ? "checkbox" : "radio"}
          {name}
          {value}
          {disabled}
          required={many ? !optional && chosen.length === 0 : true}
          checked={isChosen(value)}
          aria-label={label}
          aria-describedby="{name}-{index}"
          onchange={() => onchoose(value)}
        />
        <span class="stack tight">
          <span class="label">{label}</span>
          {#if hint}<span id="{name}-{index}" class="muted small">{hint}</span>{/if}
        </span>
      </label>
    {/each}
  </div>
</fieldset>

<style>
  .choices {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
    gap: 8px;
  }

  .stacked {
    grid-template-columns: 1fr;
  }

  label {
    display: flex;
    align-items: start;
    gap: 10px;
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--card);
    cursor: pointer;
  }

  label:hover {
    border-color: var(--edge);
  }

  label.chosen {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  label.disabled {
    border: 1px dashed var(--line);
    background: none;
    color: var(--muted);
    cursor: default;
  }

  input {
    margin-top: 2px;
  }

  .stack.tight {
    gap: 0;
  }
</style>
