<script lang="ts">
  import { getCity } from "../city/city";
  import Health from "../health/Health.svelte";
  import Cage from "../machine/Cage.svelte";
  import Models from "../machine/Models.svelte";
  import Pace from "../machine/Pace.svelte";
  import Providers from "../machine/Providers.svelte";
  import Runtimes from "../machine/Runtimes.svelte";
  import RelaySettings from "../roads/RelaySettings.svelte";
  import Contents from "./Contents.svelte";
  import Section from "./Section.svelte";

  const city = getCity();
</script>

<Contents ids={["apps", "providers", "cage", "documents", "pace", "relay", "health"]} />
<Section id="apps" about="An agent thinks with an AI app, through your account. One is enough.">
  <Runtimes />
</Section>
<Section
  id="providers"
  about="Optional: another AI service, or a model on this computer. Choose one for an agent on its page."
>
  <Providers />
</Section>
<Section
  id="cage"
  about="Each agent works in a cage, which shows it its own folders and hides the rest of your files."
>
  <Cage cage={city.cage} />
</Section>
<Section
  id="documents"
  about="One download gives agents two aids with your files. Both work on this computer, and cost nothing."
>
  <Models />
</Section>
<Section id="pace" about="More at once is faster, and asks more of this computer.">
  <Pace />
</Section>
<Section id="relay" about="Where letters to other people’s cities wait. It cannot read them.">
  <RelaySettings />
</Section>
<Section id="health" about="Whether all is well with City Hall, and what to do if it is not.">
  <Health />
</Section>
