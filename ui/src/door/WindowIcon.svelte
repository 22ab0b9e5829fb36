<script lang="ts">
  import { getCity } from "../city/city";
  import { host } from "../host";
  import { liveIcon } from "./icon";

  // X11 drops an icon of 256 pixels or more, as too large for one request.
  const icon = liveIcon(getCity().id, 128);

  $effect(() => {
    if (icon.value) void host.setIcon(icon.value.png);
  });
</script>
