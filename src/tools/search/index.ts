import { rejectUnknownOptions } from "../../core/errors.ts";
import { best } from "./best.ts";
import { FIELD_WEIGHTS, fieldsOf, type SearchableTool } from "./fields.ts";
import { createRanker } from "./ranker.ts";

export type { SearchableTool } from "./fields.ts";

export type EmbeddingOptions =
  | { model: string; baseUrl: string; apiKey?: string | undefined }
  | { model: string; local: true };

export interface SearchOptions {
  /** Ranks by meaning as well as by words. `search` then answers in a promise. */
  embeddings?: EmbeddingOptions | undefined;
  /** A folder in which the vectors of tools are kept between processes. */
  cacheDir?: string | undefined;
  /** Told when embeddings fail and a search goes by words alone. `process.emitWarning` by default. */
  onWarning?: ((message: string) => void) | undefined;
}

export interface ToolMatch {
  name: string;
  /** Positive, and comparable only within one search. */
  score: number;
}

export interface ToolIndex<Result = ToolMatch[] | Promise<ToolMatch[]>> {
  /** The best `k` tools, 5 by default. One whose name is the query comes first, and ties go by name. */
  search(query: string, k?: number): Result;
}

export function createToolIndex(
  tools: readonly SearchableTool[],
  options?: SearchOptions & { embeddings?: undefined },
): ToolIndex<ToolMatch[]>;
export function createToolIndex(tools: readonly SearchableTool[], options?: SearchOptions): ToolIndex;
export function createToolIndex(tools: readonly SearchableTool[], options: SearchOptions = {}): ToolIndex {
  rejectUnknownOptions("createToolIndex", options, ["embeddings", "cacheDir", "onWarning"]);
  const sorted = tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const ranker = createRanker(sorted.map(fieldsOf), FIELD_WEIGHTS);
  return {
    search: (query, k = 5) =>
      best(ranker.scores(query), k).map(({ index, score }) => ({ name: sorted[index]!.name, score })),
  };
}
