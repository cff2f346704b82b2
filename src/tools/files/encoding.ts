export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** Without a mark, UTF-16 is believed only where the first 64 characters are ASCII text: binary files have zeros too. */
export function encodingOf(bytes: Buffer): Encoding {
  const start = bytes.toString("latin1", 0, 128);
  const shape = start.replace(/[\t\n\r -~]/g, "a").replaceAll("\0", "0");
  if (start.startsWith("\xff\xfe") || /^(a0){4,}$/.test(shape)) return "utf-16le";
  return start.startsWith("\xfe\xff") || /^(0a){4,}$/.test(shape) ? "utf-16be" : "utf-8";
}

/** Drops a byte order mark. What is not valid becomes U+FFFD. */
export function textOf(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

export function isBinary(bytes: Buffer): boolean {
  return textOf(bytes.subarray(0, 8000)).includes("\0");
}

/** Applies a change of UTF-8 bytes to a file in its own encoding. Gives nothing if the conversion would alter a byte. */
export function throughUtf8(bytes: Buffer, change: (utf8: Buffer) => Buffer): Buffer | undefined {
  const encoding = encodingOf(bytes);
  if (encoding === "utf-8") return change(bytes);
  const encode = (utf8: Buffer) => {
    const units = Buffer.from(utf8.toString(), "utf16le");
    return encoding === "utf-16be" ? units.swap16() : units;
  };
  const utf8 = Buffer.from(new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes));
  return encode(utf8).equals(bytes) ? encode(change(utf8)) : undefined;
}
