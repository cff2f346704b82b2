import { sliceText } from "../../core/text.ts";
import { best, type Ranked } from "./best.ts";
import { relativesAmong } from "./relatives.ts";
import { termsOf } from "./terms.ts";

/** The textbook constants of BM25: how soon repeats stop counting, and how far length is held against a field. */
const K1 = 1.2;
const B = 0.75;
/** Only so many characters of a query are read. */
const MAX_QUERY_LENGTH = 10_000;

export interface Ranker {
  /** The best `k` of the documents that share a term with the query. Ties go to the earlier document. */
  rank(query: string, k: number): Ranked[];
  /** Every document's score, by position: 0 where it shares no term with the query. */
  scores(query: string): Float64Array;
}

/** The documents that hold a term, in order, and the term's weight in each. */
interface Posting {
  documents: number[];
  weights: number[];
}

/** BM25F over documents made of named text fields. `weights` says how much a word counts in each field. */
export function createRanker<Field extends string>(
  documents: readonly Partial<Record<NoInfer<Field>, string>>[],
  weights: Record<Field, number>,
): Ranker {
  const postings = postingsOf(documents, weights);
  const relativesOf = relativesAmong(postings.keys());
  const count = documents.length;

  function scores(query: string): Float64Array {
    const totals = new Float64Array(count);
    const terms = termsOf(sliceText(query, 0, MAX_QUERY_LENGTH));
    const shares = new Map([...[...new Set(terms)].flatMap(relativesOf), ...terms.map((term) => [term, 1] as const)]);
    for (const [term, share] of shares) {
      const posting = postings.get(term);
      if (posting !== undefined) accumulate(totals, posting, share);
    }
    return totals;
  }

  return { scores, rank: (query, k) => best(scores(query), k) };
}

function accumulate(totals: Float64Array, { documents, weights }: Posting, share: number): void {
  const rarity = share * Math.log(1 + (totals.length - documents.length + 0.5) / (documents.length + 0.5));
  for (let at = 0; at < documents.length; at++) {
    const position = documents[at] ?? 0;
    totals[position] = (totals[position] ?? 0) + rarity * (weights[at] ?? 0);
  }
}

function postingsOf(
  documents: readonly Partial<Record<string, string>>[],
  weights: Record<string, number>,
): Map<string, Posting> {
  const known = new Map<string, string[]>();
  const fields = Object.entries(weights).map(([field, weight]) => {
    const terms = documents.map((document) => termsOf(document[field] ?? "", known));
    // A field that few documents have is measured against those that have it.
    const lengths = terms.map(({ length }) => length).filter((length) => length > 0);
    return { terms, weight, meanLength: lengths.reduce((sum, length) => sum + length, 0) / lengths.length };
  });

  const postings = new Map<string, Posting>();
  for (const position of documents.keys()) {
    const frequencies = new Map<string, number>();
    for (const { terms, weight, meanLength } of fields) {
      const own = terms[position] ?? [];
      const share = weight / (1 - B + (B * own.length) / meanLength);
      for (const term of own) frequencies.set(term, (frequencies.get(term) ?? 0) + share);
    }
    for (const [term, frequency] of frequencies) {
      let posting = postings.get(term);
      if (posting === undefined) postings.set(term, (posting = { documents: [], weights: [] }));
      posting.documents.push(position);
      posting.weights.push((frequency * (K1 + 1)) / (frequency + K1));
    }
  }
  return postings;
}
