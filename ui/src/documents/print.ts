import { flushSync, mount, unmount } from "svelte";
import { host } from "../host";
import Markdown from "../kit/Markdown.svelte";
import "./print.css";

const sheet = Object.assign(document.createElement("article"), { className: "printed" });
let shown: ReturnType<typeof mount> | undefined;

/** Opens the system's print dialog for this text alone. Every one of them can save a PDF. */
export function print(text: string) {
  if (shown) void unmount(shown);
  document.body.append(sheet);
  shown = mount(Markdown, { target: sheet, props: { text } });
  flushSync();
  return host.print();
}
