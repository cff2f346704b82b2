import { once } from "node:events";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Converted, Source } from "./markdown-worker.ts";

const TIMEOUT_MS = 30_000;

/** Converts in a thread of its own: parsing can take quadratic time, and must not hold up a cancel or other runs. */
export async function toMarkdown(source: Source, signal: AbortSignal): Promise<Converted> {
  const worker = new Worker(new URL(`markdown-worker${extname(import.meta.url)}`, import.meta.url), {
    workerData: source,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 512 },
  }).on("error", () => {});
  const late = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const [converted]: Converted[] = await once(worker, "message", { signal: AbortSignal.any([signal, late]) });
    if (!converted) throw new Error("the converter gave no answer");
    return converted;
  } catch (error) {
    signal.throwIfAborted();
    const why = late.aborted ? "it took too long" : messageOf(error);
    throw new ToolError(`${source.url} could not be converted: ${why}.`);
  } finally {
    await worker.terminate();
  }
}
