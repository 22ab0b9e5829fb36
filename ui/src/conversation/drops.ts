import { on } from "svelte/events";
import { host } from "../host";
import type { Source } from "./attaching";

type Catcher = { hover: (over: boolean) => void; take: (sources: Source[]) => void };

/** Catches files that are dropped on `zone`. Returns the function that stops. */
export function catchDrops(zone: HTMLElement, { hover, take }: Catcher): () => void {
  if (host.watchDrags) {
    return host.watchDrags(({ at, dropped }) => {
      const over = at !== null && zone.contains(document.elementFromPoint(at.x, at.y));
      hover(over && dropped.length === 0);
      if (over && dropped.length > 0) take(dropped);
    });
  }
  const withFiles = (handle: (files: File[]) => void) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    handle([...event.dataTransfer.files]);
  };
  const drop = (files: File[]) => {
    hover(false);
    take(files);
  };
  const stops = [
    on(
      zone,
      "dragover",
      withFiles(() => hover(true)),
    ),
    on(zone, "dragleave", () => hover(false)),
    on(zone, "drop", withFiles(drop)),
  ];
  return () => stops.forEach((stop) => stop());
}
