/** How much of a fused score comes from meaning: the usual choice for a convex combination with BM25. */
const MEANING_SHARE = 0.8;

/**
 * A convex combination of the two scores, each scaled from 0 to the best of this search.
 * Unlike a fusion of ranks, it keeps the difference between a strong match of words and a chance one.
 */
export function fuse(lexical: Float64Array, cosines: Float64Array): Float64Array {
  const bestLexical = highest(lexical) || 1;
  const bestCosine = highest(cosines) || 1;
  return lexical.map(
    (score, index) =>
      ((1 - MEANING_SHARE) * score) / bestLexical + (MEANING_SHARE * Math.max(0, cosines[index] ?? 0)) / bestCosine,
  );
}

export function highest(scores: Float64Array): number {
  return scores.reduce((most, score) => Math.max(most, score), 0);
}
