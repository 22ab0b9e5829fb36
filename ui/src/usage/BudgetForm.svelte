<script lang="ts">
  import type { Budget } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import { amount, MEANINGS, type Measure } from "./words";

  const { ondone }: { ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();
  const before = city.overview.budget.limits;
  const limits = $state({ ...before });

  const FIELDS: [Measure, string, string][] = [
    ["turns", "Turns a day", MEANINGS.turns],
    ["tokens", "Tokens a day", MEANINGS.tokens],
    ["cost", "US dollars a day", MEANINGS.cost],
  ];

  function save(event: SubmitEvent) {
    event.preventDefault();
    // Sending a limit, even an unchanged one, takes back what Resume allowed today.
    const changed = (key: keyof Budget) =>
      limits[key] === before[key] ? null : (limits[key] ?? 0);
    const input = {
      turns: changed("turns"),
      tokens: changed("tokens"),
      cost: changed("cost"),
      depth: changed("depth"),
    };
    void saving.run(() => city.call("budget.set", input).then(ondone));
  }
</script>

<form class="stack loose" onsubmit={save}>
  <p>The city pauses when it reaches any of these. Leave one empty for no limit.</p>
  <div class="columns">
    {#each FIELDS as [measure, label, hint] (measure)}
      {const tokens = $derived(measure === "tokens" && limits.tokens)}
      <Field
        name={measure}
        {label}
        hint={tokens ? `That is ${amount(measure, tokens)}. ${hint}` : hint}
      >
        {#snippet children(control)}
          <input
            {...control}
            type="number"
            min={measure === "cost" ? 0.01 : 1}
            step={measure === "cost" ? "any" : 1}
            placeholder="No limit"
            bind:value={limits[measure]}
          />
        {/snippet}
      </Field>
    {/each}
    <Field name="depth" label="Turns in a row without you" hint="After that, agents ask to go on.">
      {#snippet children(control)}
        <input {...control} type="number" required min="1" bind:value={limits.depth} />
      {/snippet}
    </Field>
  </div>
  <Problem error={saving.error} />
  <button class="button primary" disabled={saving.busy}>Save</button>
</form>
