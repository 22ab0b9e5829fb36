<script lang="ts">
  import Bell from "@lucide/svelte/icons/bell";
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Folder from "@lucide/svelte/icons/folder";
  import Hammer from "@lucide/svelte/icons/hammer";
  import Landmark from "@lucide/svelte/icons/landmark";
  import Plus from "@lucide/svelte/icons/plus";
  import Scale from "@lucide/svelte/icons/scale";
  import Settings from "@lucide/svelte/icons/settings";
  import Table from "@lucide/svelte/icons/table-2";
  import type { City } from "../bus/protocol.generated";
  import { presence } from "../city/agents";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import { MORE } from "../city/wings";
  import { reveal } from "../kit/reveal";
  import NeedsCount from "../needs/NeedsCount.svelte";
  import Palette from "../palette/Palette.svelte";
  import { here, type View } from "../route";
  import TodayLink from "../usage/TodayLink.svelte";
  import CitySwitcher from "./CitySwitcher.svelte";
  import PauseButton from "./PauseButton.svelte";

  const { cities }: { cities: City[] } = $props();
  const city = getCity();

  const underMore = MORE.flatMap(({ views }) => views);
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
      <a href={city.href("tasks")} aria-current={current("tasks")}><Hammer size={17} /> Tasks</a>
      <a href={city.href("routines")} aria-current={current("routines")}>
        <CalendarClock size={17} /> Routines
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
      <a href={city.href("more")} aria-current={current("more", ...underMore)}>
        <Ellipsis size={17} /> More
      </a>
    </div>

    <div class="row heading">
      <h2 class="eyebrow grow">Agents</h2>
      {#if city.overview.city.writable}
        <a class="add small" href={city.href("new-agent")} aria-current={current("new-agent")}>
          <Plus size={14} /> Add an agent
        </a>
      {/if}
    </div>
    <div class="links agents">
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
    </div>

    <div class="pair">
      <a href={city.href("settings")} aria-current={current("settings", "city")}>
        <Settings size={17} /> Settings
      </a>
      <a href={city.href("help")} aria-current={current("help")}><CircleHelp size={17} /> Help</a>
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
    display: flex;
    flex-direction: column;
    overflow: hidden auto;
    padding: 14px 12px 6px;
  }

  .top {
    gap: 8px;
    margin-bottom: 12px;
  }

  .links {
    display: grid;
    align-content: start;
    gap: 2px;
  }

  .heading {
    gap: 0;
    margin-top: 12px;
    padding-left: 10px;
  }

  /* Only the agents scroll. The padding leaves room for the ring of the focus. */
  .agents {
    flex: 1;
    min-height: 64px;
    overflow: hidden auto;
    margin-inline: -4px;
    padding: 2px 4px;
  }

  .pair {
    display: flex;
    justify-content: space-between;
    margin-inline: -12px;
    padding: 3px 12px 0;
    border-top: 1px solid var(--line);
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
      padding-block: 4px;
    }

    .top {
      gap: 2px;
      margin-bottom: 6px;
    }

    .links {
      gap: 0;
    }

    .heading {
      margin-top: 4px;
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

  .add {
    gap: 4px;
    height: 27px;
    padding-inline: 6px;
  }

  a:focus-visible {
    outline-offset: -2px;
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
