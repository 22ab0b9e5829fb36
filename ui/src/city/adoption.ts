import type { OpenCity } from "./city";

export const followAdoption = (city: OpenCity) =>
  city.live(
    () => city.call("adoption.get", {}),
    ({ type }) => type === "cityChanged" || type === "citiesChanged",
  );
