<script lang="ts">
  import ListOrText from "../kit/ListOrText.svelte";
  import { capitalised } from "../kit/words";
  import { isFree } from "../machine/engine";
  import { getMachine } from "../machine/machine.svelte";

  type Props = { runtime: string; model: string; effort: string };
  let { runtime, model = $bindable(), effort = $bindable() }: Props = $props();
  const machine = getMachine();

  const UNSET = "The app’s choice";

  const models = $derived(machine.named(runtime)?.models ?? []);
  const usual = $derived(models.find((one) => one.default && !isFree(one.id)));
  const known = (id: string) => (id ? models.find((one) => one.id === id) : usual);
  const efforts = $derived(known(model)?.efforts);

  function choose(id: string) {
    model = id;
    if (known(id)?.efforts.includes(effort) === false) effort = "";
  }
</script>

<div class="columns">
  <ListOrText
    label="Model"
    unset={usual ? `${UNSET} (${usual.name})` : UNSET}
    options={models.map(({ id, name }) => ({
      value: id,
      label: isFree(id) ? `${name} (free, and may train on what it is sent)` : name,
    }))}
    bind:value={() => model, choose}
  />
  {#if efforts?.length !== 0 || effort}
    <ListOrText
      label="Effort"
      unset={UNSET}
      options={(efforts ?? []).map((value) => ({ value, label: capitalised(value) }))}
      bind:value={effort}
    />
  {/if}
</div>
