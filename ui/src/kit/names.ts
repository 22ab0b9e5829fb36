import { getContext, setContext } from "svelte";

/** What the owner calls the things that the core's sentences name as agents do. */
export type Names = {
  /** For an agent's slug, a folder's name or a path in one. */
  of: (written: string) => string | undefined;
  /** A path, with its folder's own name. */
  path: (written: string) => string;
};

export const NO_NAMES: Names = { of: () => undefined, path: (written) => written };
const KEY = Symbol("names");

export const setNames = (names: Names) => setContext(KEY, names);
/** Outside a city, nothing has another name. */
export const getNames = () => getContext<Names | undefined>(KEY) ?? NO_NAMES;
