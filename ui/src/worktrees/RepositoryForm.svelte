<script lang="ts">
  import FolderGit from "@lucide/svelte/icons/folder-git-2";
  import { untrack } from "svelte";
  import type { Repository } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { fileName } from "../kit/words";
  import { VERSION_HINT } from "./words";

  const { repository }: { repository: Repository } = $props();
  const city = getCity();
  const saving = new Attempt();

  const typed = ({ base, setup, copy }: Repository) => ({
    base: base ?? "",
    setup: setup ?? "",
    copy: copy.join("\n"),
  });
  let form = $state(typed(untrack(() => repository)));
  let saved = $state(false);

  function save(event: SubmitEvent) {
    event.preventDefault();
    const copy = form.copy.split("\n").filter((line) => line.trim());
    void saving.run(async () => {
      form = typed(await city.call("repository.set", { ...form, copy, path: repository.path }));
      saved = true;
    });
  }
</script>

<form
  class="card stack"
  aria-label={fileName(repository.path)}
  onsubmit={save}
  oninput={() => (saved = false)}
>
  <div class="row">
    <FolderGit size={18} color="var(--muted)" />
    <h3>{fileName(repository.path)}</h3>
    <span class="muted small grow clip" title={repository.path}>{repository.path}</span>
  </div>
  <Field name="base" label="Tasks start from" hint={VERSION_HINT} optional>
    {#snippet children(control)}<input {...control} bind:value={form.base} />{/snippet}
  </Field>
  <Field
    name="setup"
    label="Set-up command"
    hint="It prepares each new copy, and runs {city.whereCommandsRun}. Saving approves it."
    optional
  >
    {#snippet children(control)}
      <textarea {...control} rows="1" spellcheck="false" bind:value={form.setup}></textarea>
    {/snippet}
  </Field>
  <Field
    name="copy"
    label="Extra files to copy"
    hint="Files that git ignores, such as .env, one on each line. Agents can read them, and they never enter the history."
    optional
  >
    {#snippet children(control)}
      <textarea {...control} rows="2" spellcheck="false" bind:value={form.copy}></textarea>
    {/snippet}
  </Field>
  <Problem error={saving.error} />
  <div class="row">
    <button {@attach meant} class="button" aria-busy={saving.busy}>Save</button>
    <span class="muted small" aria-live="polite">{saved ? "Saved." : ""}</span>
  </div>
</form>
