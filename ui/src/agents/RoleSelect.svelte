<script lang="ts">
  import type { Catalogue } from "../bus/protocol.generated";
  import { BLANK_ROLE } from "../city/city";
  import Field from "../kit/Field.svelte";

  type Props = { label: string; catalogue: Catalogue; domain?: string; role: string };
  let { label, catalogue, domain, role = $bindable() }: Props = $props();

  const roles = $derived(new Map(catalogue.roles.map((role) => [role.id, role])));
  const domains = $derived(
    catalogue.domains.toSorted((a, b) => Number(b.id === domain) - Number(a.id === domain)),
  );
</script>

<Field {label} hint={roles.get(role)?.summary}>
  {#snippet children(control)}
    <select {...control} name="role" bind:value={role}>
      <option value={BLANK_ROLE}>No set role</option>
      {#if role !== BLANK_ROLE && !roles.has(role)}<option value={role}>Its own role</option>{/if}
      {#each domains as domain (domain.id)}
        <optgroup label={domain.name}>
          {#each domain.roles as id (id)}<option value={id}>{roles.get(id)?.name}</option>{/each}
        </optgroup>
      {/each}
    </select>
  {/snippet}
</Field>
