/** Of the text's UTF-8 bytes, since `btoa` alone takes only Latin-1. */
export function base64Of(text: string): string {
  const bytes = new TextEncoder().encode(text);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
