import type { LucideIcon } from "@lucide/svelte";
import File from "@lucide/svelte/icons/file";
import FileArchive from "@lucide/svelte/icons/file-archive";
import FileImage from "@lucide/svelte/icons/file-image";
import FileSpreadsheet from "@lucide/svelte/icons/file-spreadsheet";
import FileText from "@lucide/svelte/icons/file-text";
import Folder from "@lucide/svelte/icons/folder";
import Mail from "@lucide/svelte/icons/mail";
import Presentation from "@lucide/svelte/icons/presentation";
import { plainly } from "../kit/plainly";
import { capitalised } from "../kit/words";

const ICONS: [RegExp, LucideIcon][] = [
  [/\.(pdf|docx?|odt|rtf|txt|md|html?)$/i, FileText],
  [/\.(xls[xmb]?|ods|[ct]sv)$/i, FileSpreadsheet],
  [/\.(jpe?g|png|webp|gif|hei[cf]|tiff?)$/i, FileImage],
  [/\.(pptx?|odp)$/i, Presentation],
  [/\.(eml|msg|mbox)$/i, Mail],
  [/\.zip$/i, FileArchive],
];

export const iconOf = (name: string, isFolder: boolean) =>
  isFolder ? Folder : (ICONS.find(([ending]) => ending.test(name))?.[1] ?? File);

/** The cause alone, without what to do about it. */
export const cause = (why: string) => capitalised(plainly(why.split(";")[0] ?? why));

export const many = (count: number, noun: string) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export function dayOf(time: string, now = new Date()): string {
  const day = new Date(time);
  const yesterday = new Date(now.getFullYear(), now.getMonth(), now.getDate() - 1);
  if (day.toDateString() === now.toDateString()) return "Today";
  if (day.toDateString() === yesterday.toDateString()) return "Yesterday";
  return day.toLocaleDateString(undefined, { weekday: "long", day: "numeric", month: "long" });
}
