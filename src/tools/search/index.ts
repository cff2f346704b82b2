import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { Env } from "../../models/credentials.ts";
import { best } from "./best.ts";
import { checkEmbeddingOptions, type EmbeddingOptions } from "./embeddings/options.ts";
import { SemanticRanker } from "./embeddings/semantic.ts";
import { FIELD_WEIGHTS, fieldsOf, type SearchableTool, summaryOf } from "./fields.ts";
import { fuse, highest } from "./fuse.ts";
import { nameFinder } from "./names.ts";
import { createRanker } from "./ranker.ts";

export type { EmbeddingOptions } from "./embeddings/options.ts";
export type { SearchableTool } from "./fields.ts";

export interface SearchOptions {
  /** Ranks by meaning as well as by words. `search` then answers in a promise. */
  embeddings?: EmbeddingOptions;
  /** A folder in which the tools' vectors, and a local model, are kept between processes. */
  cacheDir?: string;
  /** Told when embeddings fail and a search goes by words alone. `process.emitWarning` by default. */
  onWarning?: (message: string) => void;
  /** Where the proxy variables are read. `process.env` by default. */
  env?: Env;
}

export interface ToolMatch {
  name: string;
  /** Positive, and comparable only within one search. */
  score: number;
}

export interface ToolIndex<Result = ToolMatch[] | Promise<ToolMatch[]>> {
  /** The best `k` tools, 5 by default. One whose name is the query comes first, and ties go by name. */
  search(query: string, k?: number, options?: { signal?: AbortSignal }): Result;
}

/** Indexes the tools as they are now. It does no I/O: embeddings are fetched by the first search. */
export function createToolIndex(
  tools: readonly SearchableTool[],
  options?: SearchOptions & { embeddings?: undefined },
): ToolIndex<ToolMatch[]>;
export function createToolIndex(tools: readonly SearchableTool[], options?: SearchOptions): ToolIndex;
export function createToolIndex(tools: readonly SearchableTool[], options: SearchOptions = {}): ToolIndex {
  checkArguments(tools, options);
  const {
    embeddings,
    cacheDir,
    env = process.env,
    onWarning: warn = (message) => process.emitWarning(message),
  } = options;
  const sorted = tools.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  const names = sorted.map(({ name }) => name);
  const findNamed = nameFinder(names);
  const lexical = createRanker(sorted.map(fieldsOf), FIELD_WEIGHTS);
  const semantic = embeddings && new SemanticRanker(sorted.map(summaryOf), embeddings, { cacheDir, env, warn });

  function matches(query: string, scores: Float64Array, k: number): ToolMatch[] {
    const named = findNamed(query);
    const lead = named.size > 0 ? highest(scores) + 1 : 0;
    for (const [position, closeness] of named) scores[position] = (scores[position] ?? 0) + closeness * lead;
    return best(scores, k).map(({ index, score }) => ({ name: names[index] ?? "", score }));
  }

  if (!semantic) {
    return {
      search(query, k = 5) {
        checkQuery(query, k);
        return matches(query, lexical.scores(query), k);
      },
    };
  }
  return {
    async search(query, k = 5, { signal } = {}) {
      checkQuery(query, k);
      if (query.trim() === "" || names.length === 0) return [];
      const cosines = await semantic.similarities(query.trim(), signal);
      const scores = lexical.scores(query);
      return matches(query, cosines ? fuse(scores, cosines) : scores, k);
    },
  };
}

function checkArguments(tools: unknown, options: SearchOptions): void {
  if (!Array.isArray(tools)) {
    throw new FairleadError("usage", "createToolIndex takes an array of { name, description, inputSchema }.");
  }
  const nameless = tools.findIndex((tool) => !isRecord(tool) || typeof tool.name !== "string");
  if (nameless >= 0) throw new FairleadError("usage", `Tool ${nameless + 1} given to createToolIndex has no \`name\`.`);
  rejectUnknownOptions("createToolIndex", options, ["embeddings", "cacheDir", "onWarning", "env"]);
  if (options.embeddings !== undefined) checkEmbeddingOptions("embeddings", options.embeddings);
}

function checkQuery(query: unknown, k: number): void {
  if (typeof query !== "string") throw new FairleadError("usage", "A query must be text.");
  if (k !== Infinity && !(Number.isInteger(k) && k >= 0)) {
    throw new FairleadError("usage", "The number of tools to find must be a whole number, 0 or more.");
  }
}
