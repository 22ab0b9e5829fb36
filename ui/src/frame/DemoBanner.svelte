<script lang="ts">
  import Clapperboard from "@lucide/svelte/icons/clapperboard";
  import { getCity } from "../city/city";
  import Confirm from "../kit/Confirm.svelte";
  import { go, here } from "../route";

  const city = getCity();
  let asking = $state(false);

  // The demo leads its watcher to the committee once, and never away from another screen.
  $effect(() => {
    const [committee] = city.overview.committees;
    if (!committee || sessionStorage.getItem(committee.id)) return;
    sessionStorage.setItem(committee.id, "shown");
    if (here().view === "hall") city.go("committee", committee.id);
  });

  async function leave() {
    await city.call("cities.archive", {});
    go({ view: "hall" });
  }
</script>

<section class="banner accent" aria-label="Demo">
  <Clapperboard size={16} />
  <p class="grow">
    <strong>This is a demo.</strong> Its agents are scripted and no model is involved.
  </p>
  <button class="button small" onclick={() => (asking = true)}>Leave the demo</button>
</section>

<Confirm
  bind:open={asking}
  title="End this demo?"
  yes="Delete the demo"
  no="Stay"
  onconfirm={leave}
>
  <p>
    The demo is deleted, with any agents, instructions and conversations that you made in it.
    <strong>Your own folders and cities are not touched.</strong>
  </p>
</Confirm>
