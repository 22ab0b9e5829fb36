<!-- An error, or any sentence of the core's about a fault, inside a card that is already there. -->
<script lang="ts">
  import type { BusError } from "../bus/protocol.generated";
  import Details from "./Details.svelte";
  import { getNames } from "./names";
  import { told } from "./told";

  const { what, advise = true }: { what: BusError | string; advise?: boolean } = $props();
  const names = getNames();

  const { message, hint, details } = $derived(
    told(typeof what === "string" ? { code: "damaged", message: what, hint: "" } : what, names),
  );
</script>

<p class="typed">{advise ? `${message} ${hint}`.trim() : message}</p>
<Details text={details} />
