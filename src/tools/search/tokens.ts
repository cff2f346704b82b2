/** Roughly what a definition adds to a request. Providers count differently; four bytes a token is usual for JSON. */
export function estimateTokens(tool: { name: string; description?: unknown; inputSchema?: unknown }): number {
  const { name, description, inputSchema } = tool;
  return Math.ceil(Buffer.byteLength(JSON.stringify({ name, description, inputSchema })) / 4);
}
