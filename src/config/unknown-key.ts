import { closest } from "../core/text.ts";
import type { Path } from "./source.ts";
import type { Surroundings } from "./surroundings.ts";

/** A near miss of a `known` key is a mistake. Any other is taken to be some other host's, and only warned of. */
export function reviewUnknownKey(key: string, known: string[], parent: Path, { source, warnings }: Surroundings): void {
  const meant = closest(key, known);
  const hint = meant === undefined ? "" : ` Closest: \`${meant}\`.`;
  const isTypo = meant !== undefined && Math.abs(meant.length - key.length) <= 2;
  if (isTypo) throw source.mistake([...parent, key], `There is no such key.${hint}`);
  warnings.push(source.describe([...parent, key], `There is no such key, so it is ignored.${hint}`));
}
