<script lang="ts">
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import RepositoryForm from "./RepositoryForm.svelte";

  const city = getCity();
  const live = city.live((ask) => ask("repository.list", {}));
</script>

{#if live.value?.length || live.error}
  <section class="stack" aria-label="Code projects">
    <div class="stack tight">
      <h2 class="eyebrow">Code projects</h2>
      <p class="muted small">
        These folders keep their history with git. Each task works on a copy of its own, so yours
        stays as you left it until you accept the changes.
      </p>
    </div>
    {#each live.value ?? [] as repository (repository.path)}
      <RepositoryForm {repository} />
    {/each}
    <Problem error={live.error} retry={live.refresh} />
  </section>
{/if}
