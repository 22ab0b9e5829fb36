<script lang="ts">
  import { getCity } from "../city/city";
  import { WING_ICONS } from "../city/wing-icons";
  import { MORE, WINGS } from "../city/wings";

  const city = getCity();
  const uid = $props.id();
</script>

<div class="scroll">
  <div class="page stack">
    <h1>More</h1>
    {#each MORE as { title, views } (title)}
      <section class="stack">
        <h2 class="eyebrow">{title}</h2>
        <ul class="plain">
          {#each views as view (view)}
            {const Icon = $derived(WING_ICONS[view])}
            <li class="card stack tight">
              <a class="row label" href={city.href(view)} aria-describedby="{uid}-{view}">
                <Icon size={17} color="var(--accent)" />
                {WINGS[view].title}
              </a>
              <p id="{uid}-{view}" class="muted small">{WINGS[view].about}</p>
            </li>
          {/each}
        </ul>
      </section>
    {/each}
  </div>
</div>

<style>
  section.stack {
    gap: 6px;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 10px;
  }

  li {
    position: relative;
    padding: 10px 12px;
  }

  li:hover {
    border-color: var(--accent);
  }

  a {
    gap: 8px;
    outline: none;
    color: inherit;
    text-decoration: none;
  }

  /* The whole card is the link. */
  a::after {
    position: absolute;
    inset: -1px;
    border-radius: var(--radius);
    content: "";
  }

  a:focus-visible::after {
    outline: 2px solid var(--accent);
  }

  @media (max-height: 700px) {
    .page {
      padding-block: 16px;
    }

    li {
      padding-block: 8px;
      line-height: 1.35;
    }
  }
</style>
