<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { getCity } from "../city/city";
  import { shownPath } from "../city/paths";
  import { Attempt } from "../kit/attempt.svelte";
  import Item from "../kit/Item.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import SkillPicker from "./SkillPicker.svelte";

  const { agent }: { agent: string } = $props();
  const city = getCity();
  const removing = new Attempt();

  const skills = city.live((ask) => ask("skills.list", { agent }));
  const given = $derived(skills.value?.filter(({ mount }) => mount === null) ?? []);
  const found = $derived(skills.value?.filter(({ mount }) => mount !== null) ?? []);

  const add = (src: string) => city.call("skills.add", { agent, src }).then(skills.refresh);
  const remove = (name: string) =>
    removing.run(() => city.call("skills.remove", { agent, name }).then(skills.refresh));
</script>

<section class="stack" aria-label="Skills">
  <h2 class="eyebrow">Skills</h2>
  {#if given.length > 0}
    <ul class="plain stack">
      {#each given as { name, description, path } (path)}
        <Item title={name} detail={description}>
          <button
            {@attach meant}
            class="button quiet"
            aria-label="Remove {name}"
            onclick={() => remove(name)}
          >
            <X size={17} />
          </button>
        </Item>
      {/each}
    </ul>
  {:else}
    <p class="muted small">
      A skill is a folder of instructions for one job. Add only those that you trust.
    </p>
  {/if}
  <Problem error={removing.error ?? skills.error} />
  <SkillPicker onpick={add} />
  {#if found.length > 0}
    <h3 class="muted small">Found in its folders</h3>
    <ul class="plain stack">
      {#each found as { name, description, mount }, index (index)}
        <Item title={name} detail="In {shownPath(city, mount ?? '', agent)}. {description}" />
      {/each}
    </ul>
  {/if}
</section>
