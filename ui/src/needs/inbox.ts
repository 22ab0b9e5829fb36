import { createContext } from "svelte";
import type { CityId, Inbox, Need } from "../bus/protocol.generated";
import { Live } from "../live/live.svelte";

export const [getInbox, setInbox] = createContext<Live<Inbox>>();

export const followInbox = () => setInbox(new Live((ask) => ask("inbox.get", {})));

export type CityNeeds = { key: string; id: CityId | null; name: string; needs: Need[] };

/** The city on the screen comes first. */
export function byCity(needs: Need[], first: CityId): CityNeeds[] {
  const cities = new Map<string, CityNeeds>();
  for (const need of needs) {
    const key = need.city ?? need.id;
    const city = cities.get(key) ?? { key, id: need.city, name: need.cityName, needs: [] };
    cities.set(key, city);
    city.needs.push(need);
  }
  return [...cities.values()].sort((a, b) => Number(b.id === first) - Number(a.id === first));
}
