<script lang="ts">
  import Bell from "@lucide/svelte/icons/bell";
  import BookOpen from "@lucide/svelte/icons/book-open";
  import Folder from "@lucide/svelte/icons/folder";
  import Brain from "@lucide/svelte/icons/brain";
  import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
  import Landmark from "@lucide/svelte/icons/landmark";
  import Plus from "@lucide/svelte/icons/plus";
  import Scale from "@lucide/svelte/icons/scale";
  import Settings from "@lucide/svelte/icons/settings";
  import Hammer from "@lucide/svelte/icons/hammer";
  import Signpost from "@lucide/svelte/icons/signpost";
  import Table from "@lucide/svelte/icons/table-2";
  import Users from "@lucide/svelte/icons/users";
  import type { City } from "../bus/protocol.generated";
  import { presence } from "../city/agents";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import { ASSEMBLY, viewsOf, WORK } from "../city/wings";
  import { reveal } from "../kit/reveal";
  import NeedsCount from "../needs/NeedsCount.svelte";
  import Palette from "../palette/Palette.svelte";
  import { here, type View } from "../route";
  import TodayLink from "../usage/TodayLink.svelte";
  import CitySwitcher from "./CitySwitcher.svelte";
  import PauseButton from "./PauseButton.svelte";

  const { cities }: { cities: City[] } = $props();
  const city = getCity();

  const current = (...views: View[]) => (views.includes(here().view) ? "page" : undefined);
</script>

<div class="sidebar">
  <nav aria-label="City">
    <div class="stack top">
      <CitySwitcher {cities} />
      <Palette {cities} />
    </div>

    <div class="links">
      <a href={city.href("hall")} aria-current={current("hall")}><Landmark size={17} /> Hall</a>
      <a href={city.href("needs-you")} aria-current={current("needs-you")}>
        <Bell size={17} />
        <span class="grow">Needs you</span>
        <NeedsCount />
      </a>
      <a href={city.href("files")} aria-current={current("files", "changes")}>
        <Folder size={17} /> Files
      </a>
      <a
        href={city.href("decisions")}
        aria-current={current("decisions", "committee", "new-committee")}
      >
        <Scale size={17} /> Decisions
      </a>
      <a href={city.href("registers")} aria-current={current("registers")}>
        <Table size={17} /> Registers
      </a>
      <a href={city.href("tasks")} aria-current={current(...viewsOf(WORK))}>
        <Hammer size={17} /> Work
      </a>
      <a href={city.href("motions")} aria-current={current(...viewsOf(ASSEMBLY))}>
        <Users size={17} /> Assembly
      </a>
      <a href={city.href("roads")} aria-current={current("roads")}><Signpost size={17} /> Roads</a>
      <a href={city.href("knowledge")} aria-current={current("knowledge")}>
        <BookOpen size={17} /> Knowledge
      </a>
      <a href={city.href("memory")} aria-current={current("memory")}><Brain size={17} /> Memory</a>
      <a href={city.href("settings")} aria-current={current("settings")}>
        <Settings size={17} /> Settings
      </a>
      <a href={city.href("help")} aria-current={current("help")}><CircleHelp size={17} /> Help</a>
    </div>

    <div class="links">
      <h2 class="eyebrow">Agents</h2>
      {#each city.everyone as agent (agent.slug)}
        {const { text, tone } = $derived(presence(agent, city.cannotStart(agent)))}
        <a
          href={city.href("agent", agent.slug)}
          aria-current={here().id === agent.slug ? current("agent") : undefined}
          {@attach here().id === agent.slug && reveal}
        >
          <Avatar actor={agent.slug} />
          <span class="grow clip" title={agent.name}>{agent.name}</span>
          <span class="presence {tone}">{text}</span>
        </a>
      {/each}
      {#if city.overview.city.writable}
        <a class="add" href={city.href("new-agent")} aria-current={current("new-agent")}>
          <Plus size={17} /> Add an agent
        </a>
      {/if}
    </div>
  </nav>
  <footer class="stack"><TodayLink /><PauseButton /></footer>
</div>

<style>
  .sidebar {
    display: grid;
    grid-template-rows: minmax(0, 1fr) auto;
    border-right: 1px solid var(--line);
  }

  footer {
    gap: 8px;
    padding: 10px 12px 12px;
    border-top: 1px solid var(--line);
  }

  nav {
    display: grid;
    align-content: start;
    gap: 16px;
    overflow-y: auto;
    padding: 14px 12px;
  }

  .top {
    gap: 8px;
  }

  .links {
    display: grid;
    gap: 2px;
  }

  h2 {
    padding: 6px 10px;
  }

  a {
    display: flex;
    align-items: center;
    gap: 9px;
    height: 37px;
    padding-inline: 10px;
    border-radius: 9px;
    color: inherit;
    text-decoration: none;
  }

  @media (max-height: 700px) {
    nav {
      gap: 8px;
      padding-top: 8px;
    }

    a {
      height: 27px;
    }

    footer {
      grid-template-columns: 1fr auto;
      gap: 6px;
      padding: 8px;
    }

    footer > :global([role="alert"]) {
      grid-column: 1 / -1;
    }
  }

  a:hover {
    background: var(--sunk);
  }

  a[aria-current] {
    background: var(--accent-soft);
  }

  a[aria-current],
  .add {
    color: var(--accent);
    font-weight: 600;
  }

  .presence {
    flex: none;
    color: var(--muted);
    font-size: 12px;
    font-weight: 400;
  }

  .accent {
    color: var(--accent);
  }

  .warn {
    color: var(--warn);
  }

  .bad {
    color: var(--bad);
  }
</style>
