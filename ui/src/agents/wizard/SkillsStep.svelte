<script lang="ts">
  import Item from "../../kit/Item.svelte";
  import { fileName } from "../../kit/words";
  import SkillPicker from "../../skills/SkillPicker.svelte";
  import type { NewAgent } from "./new-agent.svelte";

  const { agent }: { agent: NewAgent } = $props();
  const { answers } = $derived(agent);
</script>

{#if answers.skills.length > 0}
  <ul class="plain stack" aria-label="Skills">
    {#each answers.skills as path, index (path)}
      <Item title={fileName(path)} detail={path}>
        <button
          type="button"
          class="button small"
          aria-label="Remove {fileName(path)}"
          onclick={() => answers.skills.splice(index, 1)}
        >
          Remove
        </button>
      </Item>
    {/each}
  </ul>
{/if}
<SkillPicker onpick={(path) => agent.addSkill(path)} bind:typed={answers.typedSkill} />
