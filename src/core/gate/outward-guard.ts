import { sourcesOf } from "../labels.ts";
import type { Case, Guard, Policy, PolicyCall } from "../policy.ts";
import type { Secrets } from "../secrets.ts";
import { shorten } from "../text.ts";
import type { Tool } from "../tool.ts";
import type { Validated } from "./validation.ts";

/** Stands for a destination that could not be told. It is never safe, and cannot be cleared. */
export const UNKNOWN_DESTINATION = "?";
const MAX_DESTINATIONS = 100;

export function isOutward(tool: Tool): boolean {
  return tool.kind === "leaf" && (tool.outward ?? (tool.effect === "write" || tool.destination !== undefined));
}

/** Where a call sends its input: nowhere, or what its tool says, or else `tool:NAME`. */
export function destinationsOf(validated: Pick<Validated, "entry" | "input">): string[] {
  const { tool, name } = validated.entry;
  if (tool.kind !== "leaf" || !isOutward(tool)) return [];
  if (!tool.destination) return [`tool:${name}`];
  try {
    const found = [tool.destination(validated.input())].flat().flatMap(spellDestinations);
    return found.length > 0 && found.length <= MAX_DESTINATIONS ? [...new Set(found)] : [UNKNOWN_DESTINATION];
  } catch {
    return [UNKNOWN_DESTINATION];
  }
}

/**
 * In lower case: a web address's host and port, or each item of a list, without its display name.
 * Text that could be either gives both.
 */
export function spellDestinations(written: string): string[] {
  const items = written
    .split(/[,;\r\n]/)
    .map((item) => item.trim().replace(/^[\p{L}\d .'"-]*<([^<>]+)>$/u, "$1"))
    .filter((item) => item !== "")
    .flatMap(spellItem);
  return [...new Set([...hostOf(written), ...items])];
}

function spellItem(item: string): string[] {
  if (/^tool:/i.test(item)) return [UNKNOWN_DESTINATION];
  const host = hostOf(item);
  // Parsers disagree about the host of any other spelling.
  if (host.length > 0 && /^\w+:\/\/[^\s\\]+$/i.test(item)) return host;
  return [...host, item.replace(/[A-Z]/g, (letter) => letter.toLowerCase())];
}

function hostOf(text: string): string[] {
  const url = URL.parse(text);
  return url && /^(https?|wss?|ftp):$/.test(url.protocol) ? [url.host] : [];
}

/** A call that may carry private data asks, if outside text may have steered it or if its destination is public. */
export function outwardGuards(
  { labels, destinations }: PolicyCall,
  { authorities, cleared, secrets }: Pick<Case, "authorities"> & { cleared: ReadonlySet<string>; secrets: Secrets },
): Guard[] {
  const secret = sourcesOf(labels, "private");
  if (secret.length === 0) return [];
  const untrusted = sourcesOf(labels, "untrusted");
  const list = (sources: string[]) => sources.map((source) => `\`${source}\``).join(", ");

  const guards = destinations.flatMap((destination): Guard[] => {
    const rated = (policies: readonly Policy[]) => policies.map((policy) => policy.rate?.(destination));
    const isPublic = rated(authorities.flat()).includes("public");
    const isSafe = !isPublic && authorities.every((policies) => rated(policies).includes("safe"));
    if (isSafe || cleared.has(destination) || (!isPublic && untrusted.length === 0)) return [];
    const shown = secrets.redact(destination);
    const where =
      destination === UNKNOWN_DESTINATION ? "a destination that cannot be told" : `\`${shorten(shown, 200)}\``;
    const reason = `It sends to ${where}, which is ${isPublic ? "public, or may be" : "not known to be safe"}.`;
    return [{ id: `to ${shown}`, reason, destination: shown }];
  });
  // Guards are shown together, so the sources are named once.
  const last = guards.at(-1);
  const steered = untrusted.length > 0 ? `, and untrusted text from ${list(untrusted)}` : "";
  if (last) last.reason += ` The run has read private data from ${list(secret)}${steered}.`;
  return guards;
}
