<script lang="ts">
  import { getCity } from "../city/city";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import { base64Of } from "../kit/base64";
  import Copyable from "../kit/Copyable.svelte";
  import Problem from "../kit/Problem.svelte";

  const city = getCity();
  const invitation = city.live(() => city.call("road.invite", {}));
  const saving = new Attempt();
  let savedAt = $state<string>();

  async function save(file: string) {
    savedAt = await host.saveAs({
      name: `${city.overview.city.slug}.invitation.json`,
      base64: base64Of(file),
      write: (to) => city.call("road.invite", { to }),
    });
  }
</script>

<section class="stack" aria-label="Your invitation">
  <div>
    <h3>1. Send them your invitation</h3>
    <p class="muted small">
      It tells them what to do, and holds no secret, so email or chat will do.
    </p>
  </div>
  {#if invitation.value}
    {const { message, file } = $derived(invitation.value)}
    <Copyable text={message} long="The text of your invitation" />
    <div class="row">
      <button class="button quiet small" onclick={() => saving.run(() => save(file))}>
        Save as a file
      </button>
    </div>
  {/if}
  {#if savedAt}<p class="muted small" role="status">Saved as {savedAt}</p>{/if}
  <Problem error={invitation.error ?? saving.error} />
</section>
