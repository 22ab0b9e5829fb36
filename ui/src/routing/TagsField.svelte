<script lang="ts">
  import { getCity } from "../city/city";
  import Field from "../kit/Field.svelte";
  import { asTag, tagsIn } from "./words";

  type Props = { tags: string[]; label?: string; hint?: string };
  let {
    tags = $bindable(),
    label = "Kinds of work",
    hint = "Put commas between them. They decide who is chosen, and which lessons apply.",
  }: Props = $props();
  const city = getCity();

  const OFFERED = 12;

  let typed = $state("");
  // What is typed stays as it is, spaces and all, for as long as it spells these tags.
  const text = $derived(tagsIn(typed).join() === tags.join() ? typed : tags.join(", "));
  const known = $derived(new Set(city.everyone.flatMap((it) => Object.keys(it.tags).map(asTag))));
  const offered = $derived([...known].filter((tag) => !tags.includes(tag)).slice(0, OFFERED));

  function type(now: string) {
    typed = now;
    tags = tagsIn(now);
  }
</script>

<div class="stack tight">
  <Field name="tags" {label} {hint} optional>
    {#snippet children(control)}<input {...control} bind:value={() => text, type} />{/snippet}
  </Field>
  {#if offered.length > 0}
    <div class="row wrap" role="group" aria-label="What your agents are good at">
      {#each offered as tag (tag)}
        <button type="button" class="pill" onclick={() => (tags = [...tags, tag])}>+ {tag}</button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .row {
    gap: 6px;
  }

  .pill {
    min-height: 24px;
  }

  .pill:hover {
    color: var(--ink);
  }
</style>
