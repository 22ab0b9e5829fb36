<script lang="ts">
  type Tab = { label: string; href: string; current: boolean };
  const { name, tabs }: { name: string; tabs: Tab[] } = $props();
</script>

<nav class="row" aria-label={name}>
  {#each tabs as { label, href, current } (href)}
    <a {href} aria-current={current || undefined}>{label}</a>
  {/each}
</nav>

<style>
  nav {
    gap: 24px;
    border-bottom: 1px solid var(--line);
  }

  a {
    margin-bottom: -1px;
    padding-bottom: 8px;
    border-bottom: 2px solid transparent;
    color: var(--muted);
    font-weight: 600;
    text-decoration: none;
  }

  a:hover {
    color: var(--ink);
  }

  a[aria-current] {
    border-color: var(--accent);
    color: var(--accent);
  }
</style>
