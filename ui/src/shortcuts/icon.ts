import type { CityIcon, CityId } from "../bus/protocol.generated";
import { Live } from "../live/live.svelte";

const known = new Map<string, CityIcon>();

/** A city's icon, kept true. It starts as it was last seen, so that a menu opens with no flicker. */
export function liveIcon(city: CityId, size: number): Live<CityIcon> {
  const key = `${city} ${size}`;
  const icon = new Live(async (ask) => {
    const fresh = await ask("icon.get", { size }, city);
    known.set(key, fresh);
    return fresh;
  });
  icon.value = known.get(key);
  return icon;
}
