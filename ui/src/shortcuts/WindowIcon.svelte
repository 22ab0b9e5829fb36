<script lang="ts">
  import { getCity } from "../city/city";
  import { host } from "../host";
  import { liveIcon } from "./icon";

  const icon = liveIcon(getCity().id, 128);

  $effect(() => {
    if (icon.value) void host.setIcon(icon.value.png);
  });
</script>
