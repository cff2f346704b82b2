import type { Wording } from "./finding.ts";

/** The share of their terms that two descriptions must have in common. */
const MIN_SIMILARITY = 0.85;
/** These bound the comparisons for one description, which keeps the whole linear. */
const MAX_KEYS = 8;
const MAX_PER_KEY = 16;

/**
 * For each description that is nearly an earlier one, the position of that one. Two so alike must share one of their
 * few rarest terms, so only those are looked up.
 */
export function findOverlaps(tools: readonly Wording[]): Map<number, number> {
  const counts = new Map<string, number>();
  for (const { described } of tools) for (const term of described) counts.set(term, (counts.get(term) ?? 0) + 1);
  const byRarity = (a: string, b: string) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || (a < b ? -1 : 1);

  const originals = new Map<string, { position: number; wording: Wording }[]>();
  const overlaps = new Map<number, number>();
  for (const [position, wording] of tools.entries()) {
    const terms = wording.described;
    if (terms.size === 0) continue;
    const ordered = [...terms].toSorted(byRarity);
    const rarest = Math.min(MAX_KEYS, terms.size - Math.ceil(MIN_SIMILARITY * terms.size) + 1);
    // The whole set is a key too, so that an exact copy is found however crowded the other keys are.
    const keys = [` ${ordered.join(" ")}`, ...ordered.slice(0, rarest)];
    const candidates = new Set(keys.flatMap((key) => originals.get(key) ?? []));
    const twin = [...candidates].find((other) => areAlike(wording, other.wording));
    if (twin) {
      overlaps.set(position, twin.position);
      continue;
    }
    const original = { position, wording };
    for (const key of keys) originals.set(key, [...(originals.get(key) ?? []), original].slice(-MAX_PER_KEY));
  }
  return overlaps;
}

function areAlike(a: Wording, b: Wording): boolean {
  let shared = 0;
  for (const term of a.described) if (b.described.has(term)) shared++;
  const all = a.described.size + b.described.size - shared;
  return shared >= MIN_SIMILARITY * all && !standsApart(a, b) && !standsApart(b, a);
}

/** Siblings such as `get_logo` and `get_favicon` differ in one word, but that is the word in their names. */
function standsApart({ named, described }: Wording, other: Wording): boolean {
  return [...named].some((term) => described.has(term) && !other.described.has(term));
}
