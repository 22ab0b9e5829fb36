import type { OpenCity } from "./city";

export const followAdoption = (city: OpenCity) => city.live((ask) => ask("adoption.get", {}));
