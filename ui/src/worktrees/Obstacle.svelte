<script lang="ts">
  import type { FailedJob, RetryJob, Workplace } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { VERSION_HINT } from "./words";

  const { hitch, place }: { hitch: FailedJob; place: Workplace } = $props();
  const city = getCity();
  const trying = new Attempt();
  let base = $state("");

  const retry = (how: Omit<RetryJob, "taskId">) =>
    trying.run(() => city.call("worktree.retry", { taskId: place.taskId, ...how }));
</script>

<Problem error={hitch.error}>
  <div class="stack grow">
    {#if hitch.unapproved}<code class="typed">{hitch.unapproved}</code>{/if}
    {#if hitch.chore === "open"}
      <Field name="base" label="Version to start from" hint={VERSION_HINT} optional>
        {#snippet children(control)}<input {...control} bind:value={base} />{/snippet}
      </Field>
    {/if}
    <div class="row wrap">
      {#key hitch.unapproved}<button
          {@attach meant}
          class="button primary"
          onclick={() => retry({ base: base.trim() || null, approve: hitch.unapproved })}
        >
          {hitch.unapproved ? "Approve and run it" : "Try again"}
        </button>{/key}
      {#if hitch.chore === "set_up"}
        <button {@attach meant} class="button" onclick={() => retry({ withoutSetup: true })}>
          Go on without it
        </button>
      {/if}
      {#if hitch.chore === "set_up" || hitch.chore === "open"}
        <a class="button" href={city.href("city", "code")}>Change the settings</a>
      {/if}
    </div>
  </div>
</Problem>
<Problem error={trying.error} />
