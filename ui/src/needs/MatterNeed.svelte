<script lang="ts">
  import type { Matter, Need } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { hrefOf } from "../city/matters";
  import { withSystemsMeaning } from "../kit/system";

  const { need, matter }: { need: Need; matter: Matter } = $props();
  const city = getCity();
</script>

<div class="card row">
  <div class="stack tight grow">
    <h3>{need.title}</h3>
    <p class="typed">{withSystemsMeaning(need.detail)}</p>
  </div>
  <a class="button" href={hrefOf(city, matter)}>Open</a>
</div>
