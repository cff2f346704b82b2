import { join } from "node:path";
import { loadPeer } from "../../../core/peer.ts";
import type { Embed } from "./options.ts";

/** The part of the optional peer that is used here. It is too large to install for its types. */
interface Transformers {
  pipeline(task: "feature-extraction", model: string, options: { dtype: "fp32"; cache_dir?: string }): Promise<Extract>;
}
type Extract = (text: string, options: { pooling: "mean" }) => Promise<{ data: Float32Array }>;

const PEER = "@huggingface/transformers";

/** A model is loaded once in a process, however often the tools change. */
const models = new Map<string, Promise<Extract>>();

/** Downloads the model on first use, unless it names a folder. */
export function localEmbedder(model: string, cacheDir: string | undefined): Embed {
  return async (texts, signal) => {
    const loading = models.get(model) ?? load(model, cacheDir);
    models.set(model, loading);
    const extract = await loading.catch((error: unknown) => {
      models.delete(model);
      throw error;
    });
    const vectors: Float32Array[] = [];
    // One at a time: a batch is padded to its longest text, and holds the thread for longer.
    for (const text of texts) {
      signal.throwIfAborted();
      vectors.push((await extract(text, { pooling: "mean" })).data);
    }
    return vectors;
  };
}

async function load(model: string, cacheDir: string | undefined): Promise<Extract> {
  const transformers: Transformers = await loadPeer(PEER, () => import(PEER), "a local model needs one more package.");
  const options = { dtype: "fp32", ...(cacheDir !== undefined && { cache_dir: join(cacheDir, "models") }) } as const;
  return transformers.pipeline("feature-extraction", model, options).catch((cause: unknown) => {
    throw new Error(`\`${model}\` could not be loaded`, { cause });
  });
}
