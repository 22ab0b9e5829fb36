<script lang="ts">
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";

  const { what = "Routines run" }: { what?: string } = $props();
  const starts = new Live(async () => host.login?.get());
  const setting = new Attempt();

  async function toggle() {
    await host.login?.set(!starts.value).finally(starts.refresh);
  }
</script>

<div class="stack tight">
  <p class="muted">
    {what} only while City Hall is running, so they need it to start when you log in. What was missed
    meanwhile is made up once. Each run counts against the city's budget.
  </p>
  {#if host.login}
    <label class="row">
      <input type="checkbox" checked={starts.value} onchange={() => setting.run(toggle)} />
      Start City Hall when I log in
    </label>
  {:else}
    <p class="muted">You can turn that on here in the desktop app.</p>
  {/if}
  <Problem error={setting.error ?? starts.error} />
</div>
