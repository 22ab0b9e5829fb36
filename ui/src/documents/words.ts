import type { IndexProgress } from "../bus/protocol.generated";
import { counted, listed } from "../kit/words";

export function standing({ mount, files, waiting, ready, unread, onlineOnly }: IndexProgress) {
  if (ready && files === 0) return `It has nothing to search in “${mount}” yet.`;
  if (ready) {
    return `It can search ${counted(files - waiting - unread - onlineOnly, "file")} in “${mount}”.`;
  }
  if (waiting === 0) return `Looking through “${mount}”…`;
  return `Reading “${mount}”: ${files - waiting} of ${counted(files, "file")}…`;
}

export function leftOut({ unread, onlineOnly }: IndexProgress): string {
  return listed([
    ...(unread > 0 ? [`${unread} could not be read`] : []),
    ...(onlineOnly > 0 ? [`${onlineOnly} ${onlineOnly === 1 ? "is" : "are"} online only`] : []),
  ]);
}

export function isAtWork({ ready, scans, meanings }: IndexProgress): boolean {
  return !ready || [scans, meanings].some(({ left, running }) => running && left > 0);
}
