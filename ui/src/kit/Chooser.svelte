<script lang="ts">
  import { host, type Wanted } from "../host";
  import FolderBrowser from "./FolderBrowser.svelte";
  import Modal from "./Modal.svelte";

  /** A button that asks for paths: by the system's dialog, or in a browser by the core's picker. */
  type Props = {
    wanted: Wanted;
    label: string;
    quiet?: boolean;
    /** It is given the asking too, which may fail. Cancelling chooses nothing. */
    onchoose: (paths: Promise<string[]>) => void;
  };
  const { wanted, label, quiet = false, onchoose }: Props = $props();

  let browsing = $state(false);

  function ask() {
    if (host.choose) onchoose(host.choose(wanted));
    else browsing = true;
  }

  function browsed(path: string) {
    browsing = false;
    onchoose(Promise.resolve([path]));
  }
</script>

<button type="button" class={["button", { quiet }]} onclick={ask}>{label}</button>
<Modal bind:open={browsing} title={label.replace("…", "")} wide>
  <FolderBrowser {wanted} onchoose={browsed} />
</Modal>
