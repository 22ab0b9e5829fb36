import type { StagedAttachment } from "../bus/protocol.generated";
import { Refusal } from "../bus/refusal";
import type { OpenCity } from "../city/city";
import { fileName } from "../kit/words";

export const MOST_MEGABYTES = 50;
export const MOST_FILES = 20;
/** As base64, this leaves room to spare in a frame. */
const PIECE_BYTES = 512 * 1024;

/** The window knows a file by its path, and a browser has only its bytes. */
export type Source = string | File;

export const nameOf = (source: Source) =>
  typeof source === "string" ? fileName(source) : source.name;

/** Has the core keep a copy, until it is sent. */
export async function stage(city: OpenCity, source: Source): Promise<StagedAttachment> {
  if (typeof source === "string") return city.call("attachments.copy", { path: source });
  const { name } = source;
  if (source.size > MOST_MEGABYTES * 2 ** 20) {
    throw new Refusal({
      code: "too_large",
      message: `${name} is larger than ${MOST_MEGABYTES} MB, the most that can be attached.`,
      hint: "Add it to the agent’s folders instead.",
    });
  }
  let staged: StagedAttachment | undefined;
  for (let offset = 0; !staged || offset < source.size; offset += PIECE_BYTES) {
    const base64 = await encoded(source.slice(offset, offset + PIECE_BYTES), name);
    staged = await city.call("attachments.upload", { id: staged?.id, name, offset, base64 });
  }
  return staged;
}

function encoded(piece: Blob, name: string): Promise<string> {
  const unread = new Refusal({
    code: "invalid_input",
    message: `${name} could not be read.`,
    hint: "If it is a folder, add it to the agent’s folders instead.",
  });
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(unread);
    reader.readAsDataURL(piece);
  });
}
