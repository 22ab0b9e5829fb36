import type { Passage, Receipt, Visit } from "../bus/protocol.generated";
import { capitalised, counted, type Badge } from "../kit/words";

export const PASSAGES: Record<Passage, Badge> = {
  provider: { text: "Its provider", tone: "plain" },
  reached: { text: "Reached", tone: "accent" },
  refused: { text: "Refused", tone: "bad" },
  telemetry: { text: "Its app’s own reports, refused", tone: "plain" },
};

/** What the owner may not have expected comes first. */
const ORDER: Passage[] = ["reached", "refused", "provider", "telemetry"];
export const byConcern = <T extends Visit>(visits: T[]) =>
  visits.toSorted((one, other) => ORDER.indexOf(one.passage) - ORDER.indexOf(other.passage));

export function sent(bytes: number): string {
  if (bytes === 0) return "nothing sent";
  if (bytes < 1000) return `${counted(bytes, "byte")} sent`;
  const [size, unit] =
    bytes < 999_950 ? [1e3, "kB"] : bytes < 999_950_000 ? [1e6, "MB"] : [1e9, "GB"];
  return `${Number((bytes / size).toFixed(1))} ${unit} sent`;
}

/** Such as "Read 2 documents, reached 1 website". */
export function gist({ documents, hosts, private: isPrivate }: Receipt): string {
  const count = (passage: Passage) => hosts.filter((it) => it.passage === passage).length;
  const [reached, refused] = [count("reached"), count("refused")];
  const parts = [
    documents.length > 0 && `read ${counted(documents.length, "document")}`,
    reached > 0 && `reached ${counted(reached, "website")}`,
    refused > 0 && `was refused ${counted(refused, "website")}`,
  ].filter(Boolean);
  if (isPrivate) return capitalised([...parts, "nothing left this computer"].join(", "));
  if (parts.length > 0) return capitalised(parts.join(", "));
  return count("provider") > 0 ? "Reached only its provider" : "Sent nothing";
}
