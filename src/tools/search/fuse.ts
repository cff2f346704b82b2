/** How much of a fused score comes from meaning. Cosines fill little of their range, so the two count about alike. */
const MEANING_SHARE = 0.8;

/**
 * A convex combination of the two scores, each scaled from the least that it can be (0 and -1) to the best of this
 * search. Unlike a fusion of ranks, it keeps the difference between a strong match of words and a chance one.
 */
export function fuse(lexical: Float64Array, cosines: Float64Array): Float64Array {
  const lexicalScale = (1 - MEANING_SHARE) / (highest(lexical) || 1);
  const cosineScale = MEANING_SHARE / (highest(cosines) + 1);
  return lexical.map((score, index) => lexicalScale * score + cosineScale * ((cosines[index] ?? 0) + 1));
}

export function highest(scores: Float64Array): number {
  return scores.reduce((most, score) => Math.max(most, score), 0);
}
