<script lang="ts">
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Chooser from "../kit/Chooser.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import CityIcon from "./CityIcon.svelte";
  import { liveIcon } from "./icon";

  const city = getCity();
  const icon = liveIcon(city.id, 16);
  const changing = new Attempt();

  const choose = (asked: Promise<string[]>) =>
    changing.run(async () => {
      const [picture] = await asked;
      if (picture) await city.call("icon.set", { picture });
    });
  const restore = () => changing.run(() => city.call("icon.set", {}));
</script>

<section class="card stack" aria-label="Icon">
  <div class="row icon">
    <CityIcon city={city.id} size={84} />
    <div class="stack tight grow">
      <h2>Icon</h2>
      <p class="muted small">
        It marks the city here, on its window and on its shortcuts. You can use a logo or a photo: a
        PNG, JPEG, WebP or ICO file of up to 20 MB.
      </p>
      {#if city.overview.city.writable}
        <div class="row wrap actions">
          <Chooser wanted="files" label="Choose a picture…" onchoose={choose} />
          {#if icon.value?.picture}
            <button {@attach meant} class="button quiet" onclick={restore}>
              Go back to its emblem
            </button>
          {/if}
          {#if changing.busy}<Busy text="Changing it…" />{/if}
        </div>
      {/if}
    </div>
  </div>
  <Problem error={changing.error ?? icon.error} />
</section>

<style>
  .icon {
    align-items: start;
    gap: 16px;
  }

  .actions {
    margin-top: 6px;
  }
</style>
