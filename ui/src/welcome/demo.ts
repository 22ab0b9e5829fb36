import { bus } from "../live/core.svelte";
import { go } from "../route";

export async function watchDemo() {
  const demo = await bus.call("demo.start", {});
  go({ city: demo.id, view: "hall" });
}
