<script lang="ts">
  import { getCity } from "../city/city";
  import Health from "../health/Health.svelte";
  import Cage from "../machine/Cage.svelte";
  import Models from "../machine/Models.svelte";
  import Pace from "../machine/Pace.svelte";
  import Providers from "../machine/Providers.svelte";
  import Runtimes from "../machine/Runtimes.svelte";
  import RelaySettings from "../roads/RelaySettings.svelte";
  import Today from "../usage/Today.svelte";

  const city = getCity();
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack tight">
      <h1>Settings</h1>
      <p class="muted">
        All but the budget hold for all your cities. This city’s name, icon, backups and export are
        in
        <a href={city.href("city")}>City settings</a>.
      </p>
    </header>

    <section class="stack" aria-label="The cage">
      <div class="stack tight">
        <h2 class="eyebrow">The cage</h2>
        <p class="muted small">
          It shows each agent its own folders, and hides the rest of your files.
        </p>
      </div>
      <Cage cage={city.cage} />
    </section>

    <section class="stack">
      <div class="stack tight">
        <h2 class="eyebrow">Runtimes</h2>
        <p class="muted small">The AI programs that agents think with. One is enough.</p>
      </div>
      <Runtimes />
    </section>

    <section class="stack" aria-label="Your own providers">
      <div class="stack tight">
        <h2 class="eyebrow">Your own providers</h2>
        <p class="muted small">
          A gateway, a key, or a model on this computer. Choose one for an agent on its page.
        </p>
      </div>
      <Providers />
    </section>

    <section class="stack" aria-label="Documents">
      <div class="stack tight">
        <h2 class="eyebrow">Documents</h2>
        <p class="muted small">
          Two models help agents with your files. They run on this computer, and cost nothing.
        </p>
      </div>
      <Models />
    </section>

    <section class="stack">
      <h2 class="eyebrow">Pace</h2>
      <Pace />
    </section>

    <section class="stack" aria-label="Relay">
      <div class="stack tight">
        <h2 class="eyebrow">Relay</h2>
        <p class="muted small">
          The server at which letters to other people’s cities wait. It cannot read them.
        </p>
      </div>
      <RelaySettings />
    </section>

    <section class="stack" aria-label="Daily budget">
      <div class="stack tight">
        <h2 class="eyebrow">Budget</h2>
        <p class="muted small">
          What {city.overview.city.name} may use in a day. Each city has its own.
          <a href={city.href("usage")}>See what was used</a>
        </p>
      </div>
      <Today />
    </section>

    <section class="stack" aria-label="Health">
      <h2 class="eyebrow">Health</h2>
      <Health />
    </section>
  </div>
</div>
