const MARKS = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

/** Goes by the byte order mark, then the header, then the markup's own declaration, and else UTF-8. */
export function decodeBody(body: Buffer, contentType: string): string {
  const start = body.toString("latin1", 0, 2048);
  const labels = [
    Object.entries(MARKS).find(([mark]) => body.toString("hex", 0, 3).startsWith(mark))?.[1],
    /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1],
    /^\s*</.test(start)
      ? /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w:.-]+)/i.exec(start)?.[1]
      : undefined,
  ];
  for (const label of labels.filter((each) => each !== undefined)) {
    try {
      // Streaming avoids a shortcut in some versions of Node that reads windows-1252 as Latin-1.
      const decoder = new TextDecoder(label);
      return decoder.decode(body, { stream: true }) + decoder.decode();
    } catch {
      // An unknown label gives way to the next.
    }
  }
  return new TextDecoder().decode(body);
}
