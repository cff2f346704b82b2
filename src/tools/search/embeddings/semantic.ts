import { messageOf } from "../../../core/errors.ts";
import { Queue } from "../../../core/queue.ts";
import { Secrets } from "../../../core/secrets.ts";
import { shorten, sliceText } from "../../../core/text.ts";
import type { Env } from "../../../models/credentials.ts";
import { VectorCache } from "./cache.ts";
import { localEmbedder } from "./local.ts";
import { DEFAULT_TIMEOUT_MS, type Embed, type EmbeddingOptions, embeddingSecrets } from "./options.ts";
import { remoteEmbedder } from "./remote.ts";

/** The most that the strictest common server takes in one request. */
const BATCH_SIZE = 32;
/** Small models read a few hundred tokens, and some servers refuse more. */
const MAX_TEXT_LENGTH = 1000;
/** After a failure, searches go by words alone for so long, so that each does not wait for a dead server. */
const REST_MS = 60_000;

interface Surroundings {
  cacheDir: string | undefined;
  env: Env;
  warn: (message: string) => void;
}

/** How near in meaning a query is to each of some texts. They are embedded at the first search. */
export class SemanticRanker {
  readonly #texts: string[];
  readonly #vectors = new Map<string, Float32Array>();
  readonly #embed: Embed;
  readonly #cache: VectorCache | undefined;
  readonly #timeoutMs: number;
  readonly #warn: (message: string) => void;
  /** Searches fill `#vectors` in turn, so that no text is paid for twice. */
  readonly #filling = new Queue();
  #restUntil = 0;
  #canWrite = true;

  constructor(texts: string[], options: EmbeddingOptions, { cacheDir, env, warn }: Surroundings) {
    const { model, baseUrl, local, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    const secrets = new Secrets(embeddingSecrets(options));
    const url = URL.parse(baseUrl ?? "");
    this.#texts = texts.map(clip);
    this.#embed = local ? localEmbedder(model, cacheDir) : remoteEmbedder(options, env);
    this.#cache = cacheDir === undefined ? undefined : new VectorCache(cacheDir, [model, url?.host, url?.pathname]);
    this.#timeoutMs = Math.ceil(timeoutMs);
    this.#warn = (message) => warn(shorten(secrets.redact(message).replaceAll(/\s+/g, " "), 500));
  }

  /** Cosines, by position. After a failure it warns and gives nothing; only the caller's `signal` makes it reject. */
  async similarities(query: string, signal?: AbortSignal): Promise<Float64Array | undefined> {
    signal?.throwIfAborted();
    if (Date.now() < this.#restUntil) return undefined;
    const timeout = AbortSignal.timeout(this.#timeoutMs);
    const either = signal ? AbortSignal.any([signal, timeout]) : timeout;
    try {
      return await untilAborted(this.#compare(clip(query), either), either);
    } catch (error) {
      signal?.throwIfAborted();
      this.#restUntil = Date.now() + REST_MS;
      const cause = timeout.aborted ? `they took over ${this.#timeoutMs} ms; see \`timeoutMs\`` : messageOf(error);
      this.#warn(`Tools are searched by their words alone, because embeddings failed: ${cause.replace(/\.$/, "")}.`);
      return undefined;
    }
  }

  async #compare(query: string, signal: AbortSignal): Promise<Float64Array> {
    const [embedded = []] = await this.#embed([query], signal);
    const wanted = unit(embedded);
    await this.#filling.run(() => this.#fill(wanted.length, signal));
    return Float64Array.from(this.#texts, (text) => dot(wanted, this.#vectors.get(text) ?? wanted));
  }

  /** What is done is kept, so a search that ran out of time is carried on by the next. */
  async #fill(width: number, signal: AbortSignal): Promise<void> {
    // Another width means that the name now stands for another model.
    const isMissing = (text: string) => this.#vectors.get(text)?.length !== width;
    const missing = [...new Set(this.#texts.filter(isMissing))];
    for (const batch of batches(missing)) {
      signal.throwIfAborted();
      await Promise.all(batch.map((text) => this.#recall(text)));
    }
    for (const batch of batches(missing.filter(isMissing))) {
      const vectors = (await this.#embed(batch, signal)).map(unit);
      if (vectors.some(({ length }) => length !== width)) throw new Error("the vectors differ in length");
      await Promise.all(vectors.map((vector, index) => this.#keep(batch[index] ?? "", vector)));
    }
  }

  async #recall(text: string): Promise<void> {
    const vector = await this.#cache?.get(text);
    if (vector) this.#vectors.set(text, vector);
  }

  async #keep(text: string, vector: Float32Array): Promise<void> {
    this.#vectors.set(text, vector);
    if (!this.#canWrite) return;
    await this.#cache?.set(text, vector).catch((error: unknown) => {
      if (this.#canWrite) this.#warn(`The tools' vectors are not kept on disk: ${messageOf(error)}.`);
      this.#canWrite = false;
    });
  }
}

/** Loading a local model takes no signal, and goes on for a later search to use. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

function clip(text: string): string {
  return sliceText(text, 0, MAX_TEXT_LENGTH).toWellFormed();
}

function* batches(texts: string[]): Generator<string[]> {
  for (let start = 0; start < texts.length; start += BATCH_SIZE) yield texts.slice(start, start + BATCH_SIZE);
}

function unit(numbers: ArrayLike<number>): Float32Array {
  const vector = Float32Array.from(numbers);
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((number) => number / length);
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}
