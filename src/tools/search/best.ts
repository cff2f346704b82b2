export interface Ranked {
  /** The document's position in the list that was indexed. */
  index: number;
  score: number;
}

/** The `k` highest of the positive scores, best first. Ties go to the earlier one. */
export function best(scores: Float64Array, k: number): Ranked[] {
  let kept: Ranked[] = [];
  let floor = 0;
  const trim = () => kept.toSorted((a, b) => b.score - a.score || a.index - b.index).slice(0, k);
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index] ?? 0;
    if (score > floor && kept.push({ index, score }) > 2 * k) {
      kept = trim();
      floor = kept.at(-1)?.score ?? Infinity;
    }
  }
  return trim();
}
