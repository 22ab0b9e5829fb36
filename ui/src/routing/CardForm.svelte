<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { tick, untrack } from "svelte";
  import type { CapabilityCard } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import SaveBar from "../kit/SaveBar.svelte";
  import { told } from "../kit/told";
  import { asTag, COSTS, RATINGS } from "./words";

  const { card, ondone }: { card: CapabilityCard; ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();

  const before = untrack(() => card);
  const stamped = city.live(() => city.call("card.show", { agent: before.agent }));
  const reasons = new Map(Object.entries(before.evidence));
  const wasAway = before.statedAvailability === "away";
  const draft = new Draft(`${city.id}:card:${before.agent}`, {
    rows: Object.entries(before.tags).map(([tag, rating]) => ({
      tag,
      rating,
      why: reasons.get(tag) ?? "",
    })),
    cost: before.cost,
    away: wasAway,
    vendor: before.statedVendor ?? "",
    languages: before.languages.join(", "),
    standingInstructions: before.standingInstructions,
  });
  const { rows } = $derived(draft.value);
  let list = $state<HTMLElement>();

  async function add() {
    rows.push({ tag: "", rating: 3, why: "" });
    await tick();
    list?.querySelector<HTMLElement>("li:last-child input")?.focus();
  }

  function save(event: SubmitEvent) {
    event.preventDefault();
    const { cost, away, vendor, languages, standingInstructions } = draft.value;
    const named = rows.filter(({ tag }) => asTag(tag));
    void saving.run(async () => {
      await city.call("card.set", {
        agent: before.agent,
        tags: Object.fromEntries([
          ...Object.keys(before.tags).map((tag) => [tag, null]),
          ...named.map(({ tag, rating }) => [asTag(tag), rating]),
        ]),
        evidence: Object.fromEntries(named.map(({ tag, why }) => [asTag(tag), why])),
        languages: languages.split(",").filter((language) => language.trim()),
        away: away === wasAway ? null : away,
        cost,
        vendor,
        standingInstructions,
      });
      draft.clear();
      ondone();
    });
  }
</script>

<form class="stack loose" onsubmit={save}>
  <fieldset class="stack">
    <legend class="label">What it is good at</legend>
    <ul class="plain stack tight" bind:this={list}>
      {#each rows as row, index (row)}
        {const name = $derived(row.tag || "this")}
        <li class="row">
          <input
            class="input tag"
            aria-label="Kind of work {index + 1}"
            placeholder="Such as contracts"
            maxlength="80"
            bind:value={row.tag}
          />
          <select class="input" aria-label="How good at {name}" bind:value={row.rating}>
            {#each RATINGS as word, rank (word)}<option value={rank + 1}>
                {rank + 1}: {word}
              </option>{/each}
          </select>
          <input
            class="input grow"
            aria-label="Evidence for {name}"
            placeholder="Why you think so"
            bind:value={row.why}
          />
          <button
            type="button"
            class="button quiet"
            aria-label="Remove {name}"
            onclick={() => rows.splice(index, 1)}
          >
            <X size={16} />
          </button>
        </li>
      {/each}
    </ul>
    <button type="button" class="button small" onclick={add}>Add a kind of work</button>
  </fieldset>

  <div class="columns">
    <Field label="Cost" hint="Compared with your other agents. A task can set a limit.">
      {#snippet children(control)}
        <select {...control} bind:value={draft.value.cost}>
          {#each COSTS as { value, label } (value)}<option {value}>{label}</option>{/each}
        </select>
      {/snippet}
    </Field>
    <Field
      name="vendor"
      label="Who makes its model"
      hint="Plans are best reviewed on another maker’s."
      optional
    >
      {#snippet children(control)}
        <input
          {...control}
          placeholder={before.statedVendor ? "" : before.vendor}
          bind:value={draft.value.vendor}
        />
      {/snippet}
    </Field>
    <Field name="languages" label="Languages" hint="Put commas between them." optional>
      {#snippet children(control)}<input
          {...control}
          bind:value={draft.value.languages}
        />{/snippet}
    </Field>
  </div>
  <Field name="standingInstructions" label="What it is told with every task" optional>
    {#snippet children(control)}
      <textarea {...control} rows="2" bind:value={draft.value.standingInstructions}></textarea>
    {/snippet}
  </Field>
  <label class="row">
    <input type="checkbox" bind:checked={draft.value.away} /> Away: choose others for now
  </label>
  <details>
    <summary class="muted small">Details</summary>
    <div class="stack tight">
      <code>{stamped.value?.contentHash ?? (stamped.error && told(stamped.error).message)}</code>
      <p class="muted small">
        This fingerprint changes with every edit, so a copy that was altered can be told apart.
      </p>
    </div>
  </details>
  <SaveBar {saving} label="Save" />
</form>

<style>
  .tag {
    width: 30%;
  }

  li select {
    flex: none;
    width: 130px;
  }
</style>
