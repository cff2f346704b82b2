/** Shorter beginnings are shared by chance. */
const MIN_SHARED = 4;
const MAX_RELATIVES = 8;
/** What a relative of almost the same length counts for, where the term itself counts for 1. */
const BEST_SHARE = 0.5;

/**
 * Finds the known terms that begin with a term, or that it begins with, and how much each should count. That joins
 * what a stemmer leaves apart: `repo` and `repository`, `photo` and `photography`.
 */
export function relativesAmong(known: Iterable<string>): (term: string) => (readonly [term: string, share: number])[] {
  const shortestFirst = [...known].toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const families = Map.groupBy(shortestFirst, (term) => term.slice(0, MIN_SHARED));
  return (term) =>
    (families.get(term.slice(0, MIN_SHARED)) ?? [])
      .filter((other) => other !== term && (other.startsWith(term) || term.startsWith(other)))
      .slice(0, MAX_RELATIVES)
      .map((other) => [
        other,
        (BEST_SHARE * Math.min(other.length, term.length)) / Math.max(other.length, term.length),
      ]);
}
