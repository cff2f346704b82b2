import { FairleadError, rejectUnknownOptions } from "../../../core/errors.ts";
import { isRecord } from "../../../core/json.ts";
import { checkBaseUrl, checkHeaderValue } from "../../../models/config.ts";
import { providerSecrets } from "../../../models/credentials.ts";

/** Give either `baseUrl` or `local`. */
export interface EmbeddingOptions {
  /** The endpoint's name for it. With `local`, a model on Hugging Face or a folder. */
  model: string;
  /** An OpenAI-compatible API. It is sent the tools' names and descriptions, and every query. */
  baseUrl?: string;
  apiKey?: string;
  headers?: Record<string, string>;
  /** Run the model in this process, with `@huggingface/transformers`. */
  local?: boolean;
  /** How long a search waits for vectors before it goes by words alone. 30,000 by default. */
  timeoutMs?: number;
}

/** Gives one vector for each text, in order. */
export type Embed = (texts: string[], signal: AbortSignal) => Promise<ArrayLike<number>[]>;

export const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_TIMEOUT_MS = 3_600_000;
const KEYS = ["model", "baseUrl", "apiKey", "headers", "local", "timeoutMs"];

/** `key` names the option in a message. No value is quoted, since it may be a credential. */
export function checkEmbeddingOptions(key: string, options: unknown): void {
  rejectUnknownOptions(`\`${key}\``, options, KEYS);
  const { model, baseUrl, apiKey, headers, local, timeoutMs = DEFAULT_TIMEOUT_MS } = isRecord(options) ? options : {};
  const refuse = (problem: string) => new FairleadError("usage", `\`${key}\` ${problem}`);
  if (typeof model !== "string" || model.trim() === "") throw refuse("needs the name of a `model`.");
  if ((local === true) === (baseUrl !== undefined)) {
    throw refuse("needs either the `baseUrl` of an OpenAI-compatible API, or `local: true`, and not both.");
  }
  if (local === true && (apiKey ?? headers) !== undefined) throw refuse("takes no `apiKey` or `headers` with `local`.");
  if (baseUrl !== undefined) checkBaseUrl(`${key}.baseUrl`, baseUrl);
  if (apiKey !== undefined) checkHeaderValue(`${key}.apiKey`, apiKey);
  if (headers !== undefined && !isRecord(headers)) throw refuse("needs its `headers` as an object.");
  for (const [name, value] of Object.entries(headers ?? {})) checkHeaderValue(`${key}.headers.${name}`, value);
  if (!(typeof timeoutMs === "number" && timeoutMs >= 1 && timeoutMs <= MAX_TIMEOUT_MS)) {
    throw refuse("needs a `timeoutMs` from 1 to 3,600,000.");
  }
}

export function embeddingSecrets(options: EmbeddingOptions | undefined): string[] {
  return options ? providerSecrets({ embeddings: options }, {}) : [];
}
