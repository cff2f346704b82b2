/** Newest first. Each is on the card. */
export const VERSIONS = ["1.0", "0.3"] as const;

/** The version that a request names, without its patch number. */
export function versionIn(request: Request): string | undefined {
  const named = request.headers.get("a2a-version") || new URL(request.url).searchParams.get("A2A-Version");
  return named?.trim().replace(/^(\d+\.\d+)\.\d+$/, "$1") || undefined;
}
