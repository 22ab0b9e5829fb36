<script lang="ts">
  import { BLANK_ROLE, getCity } from "../../city/city";
  import Choices from "../../kit/Choices.svelte";
  import Field from "../../kit/Field.svelte";

  let { role = $bindable() }: { role: string } = $props();
  const city = getCity();
  const { domains, roles } = city.catalogue;

  const withRole = domains.filter((domain) => domain.roles.includes(role));
  const own = domains.find(({ id }) => id === city.overview.city.domain) ?? domains[0];
  let domain = $state.raw(own && withRole.includes(own) ? own : (withRole[0] ?? own));

  const options = $derived([
    { value: BLANK_ROLE, label: "No set role", hint: "It goes by what you tell it." },
    ...(domain?.roles ?? [])
      .flatMap((id) => roles.filter((role) => role.id === id))
      .map(({ id, name, summary }) => ({ value: id, label: name, hint: summary })),
  ]);
</script>

<Field label="Show roles from">
  {#snippet children(control)}
    <select {...control} bind:value={domain}>
      {#each domains as one (one.id)}<option value={one}>{one.name}</option>{/each}
    </select>
  {/snippet}
</Field>
<Choices legend="Role" hideLegend {options} chosen={role} onchoose={(one) => (role = one)} />
