// The folder and the open file live in the address, so that going back and reloading both work.

import type { FoundFile } from "../bus/protocol.generated";
import type { OpenCity } from "../city/city";
import { here } from "../route";

export type Opened = { path: string; place?: string; quotation?: string };

export const parentOf = (path: string) => path.split("/").slice(0, -1).join("/") || undefined;

export function opened(): Opened | undefined {
  here();
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [path, place, quotation] = ["path", "place", "quotation"].map(
    (name) => fragment.get(name) ?? undefined,
  );
  return path ? { path, place, quotation } : undefined;
}

/** A file that is open over a folder, or over the list of all folders. */
export function hrefOfFile(city: OpenCity, folder: string | undefined, file: Opened): string {
  const given = Object.entries(file).filter(([, value]) => value);
  return `${city.href("files", folder)}&${new URLSearchParams(given)}`;
}

export function hrefOfFound(city: OpenCity, found: FoundFile, over?: { folder?: string }): string {
  const { path, isFolder, place, excerpt } = found;
  if (isFolder) return city.href("files", path);
  const file = { path, place: place ?? undefined, quotation: excerpt?.found };
  return hrefOfFile(city, over ? over.folder : parentOf(path), file);
}
