/** No tool's name is longer, so a longer query is not worth folding. */
const MAX_NAME_LENGTH = 512;

/**
 * Finds the tools that a query names, by position, with how closely: 3 for the very name, 2 for one that differs only
 * in case and punctuation, 1 for the name without its server's prefix.
 */
export function nameFinder(names: readonly string[]): (query: string) => Map<number, number> {
  const exact = Map.groupBy(names.entries(), ([, name]) => name);
  const folded = Map.groupBy(names.entries(), ([, name]) => fold(name));
  const bare = Map.groupBy(names.entries(), ([, name]) => fold(name.slice(name.indexOf("__") + 1)));
  return (query) => {
    const key = query.length > MAX_NAME_LENGTH ? "" : fold(query);
    const tiers = [key === "" ? [] : bare.get(key), key === "" ? [] : folded.get(key), exact.get(query.trim())];
    return new Map(tiers.flatMap((found = [], tier) => found.map(([position]) => [position, tier + 1])));
  };
}

function fold(name: string): string {
  return name.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, "");
}
