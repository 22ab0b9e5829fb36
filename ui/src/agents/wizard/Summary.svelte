<script lang="ts">
  import { KINDS } from "../../city/agents";
  import { BLANK_ROLE, getCity } from "../../city/city";
  import Reach from "../../permissions/Reach.svelte";
  import { EXTERNAL } from "../../machine/words";
  import { abilities } from "../folders";
  import House from "./House.svelte";
  import type { NewAgent } from "./new-agent.svelte";

  const { agent }: { agent: NewAgent } = $props();
  const city = getCity();

  const { name, runtime } = $derived(agent);
  const { kind, role, folders } = $derived(agent.answers);
  const undoing = $derived.by(() => {
    const changed = folders.filter(({ access }) => access === "write");
    const covers = changed.map((folder) => agent.protectionOf(folder));
    const gaps = covers.filter((cover) => cover?.notes.length);
    if (gaps.some((cover) => cover?.agreed)) return "Not all its changes can be undone.";
    if (gaps.length > 0) return "It can only read what Undo cannot cover.";
    const covered = covers.length > 0 && covers.every((cover) => cover?.protected);
    return covered ? "You can review and undo its changes." : "";
  });
</script>

<aside class="stack" aria-label="Summary">
  <House {kind} colour={city.nextColour} {folders} />
  <h2>{name}</h2>
  <p class="row wrap">
    <span class="pill accent">{KINDS.find(({ value }) => value === kind)?.label}</span>
    {#if role !== BLANK_ROLE}<span class="pill">{city.roleName(role)}</span>{/if}
  </p>
  <p>
    {#each abilities(name, folders) as { text, strong }, index (index)}
      {#if strong}<strong>{text}</strong>{:else}{text}{/if}
    {/each}
    {#if runtime !== EXTERNAL}{undoing}{/if}
  </p>
  <Reach leave={{ runtime, approvals: null, caged: true, grants: [], always: [] }} />
</aside>

<style>
  aside.stack {
    padding-top: clamp(12px, 24vh - 128px, 96px);
  }

  h2 {
    font-size: 22px;
    letter-spacing: -0.02em;
  }

  .row {
    gap: 6px;
  }

  .pill {
    max-width: 100%;
    overflow: hidden;
    text-overflow: ellipsis;
  }
</style>
