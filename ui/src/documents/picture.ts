import type { DocumentPicture, ViewDocument } from "../bus/protocol.generated";

/** A file, or something within it. */
export type Source = Pick<ViewDocument, "agent" | "reference" | "within">;

/** The core draws every picture anew, so no document's own bytes reach the page. */
export const addressOf = ({ mime, base64 }: DocumentPicture) => `data:${mime};base64,${base64}`;

export const isPicture = (name: string) => /\.(jpe?g|png|webp|hei[cf]|tiff?)$/i.test(name);
