<script lang="ts">
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Chooser from "../kit/Chooser.svelte";
  import Problem from "../kit/Problem.svelte";
  import { listed } from "../kit/words";
  import CityIcon from "./CityIcon.svelte";

  type Props = {
    /** Whether it is the shortcut that opens on the map. */
    hall?: boolean;
    title: string;
    about: string;
  };
  const { hall = false, title, about }: Props = $props();

  const city = getCity();
  const changing = new Attempt();
  const all = city.live(() => city.call("shortcuts.list", {}));

  const made = $derived(all.value?.filter((shortcut) => shortcut.hall === hall) ?? []);
  const places = $derived(
    made.map(({ path, menu }) =>
      menu ? "your applications menu" : `your “${path.split(/[/\\]/).at(-2)}” folder`,
    ),
  );
  const action = $derived(made.length > 0 ? "Remove" : "Add to desktop");

  const change = (work: () => Promise<unknown>) => changing.run(() => work().finally(all.refresh));
  const toggle = () =>
    change(() => city.call(made.length > 0 ? "shortcuts.remove" : "shortcuts.make", { hall }));
  const makeIn = (asked: Promise<string[]>) =>
    change(async () => {
      const [to] = await asked;
      if (to) await city.call("shortcuts.make", { hall, to });
    });
</script>

<svelte:window onfocus={all.refresh} />

<div class="stack" role="group" aria-label={title}>
  <div class="row">
    <CityIcon city={city.id} size={36} />
    <div class="grow">
      <p class="label">{title}</p>
      <p class="muted small" role="status">
        {changing.busy ? "One moment…" : made.length > 0 ? `It is in ${listed(places)}.` : about}
      </p>
    </div>
    <button class="button" disabled={!all.value} onclick={toggle}>{action}</button>
  </div>
  <Problem error={changing.error ?? all.error}>
    {#if made.length === 0}
      <Chooser wanted="folders" label="Put it in a folder…" onchoose={makeIn} />
    {/if}
  </Problem>
</div>
