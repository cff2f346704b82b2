import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../core/errors.ts";
import { type CodeLimits, outOfTime, type Progress, type Runner, type Step } from "./protocol.ts";
import type { ToWorker } from "./worker.ts";

const MAX_IDLE_THREADS = 2;
/** How long a script has to stop by itself, past its time. The engine cannot interrupt a slow built-in. */
const GRACE_MS = 1000;

const idle = new Set<Worker>();

/** Runs a script on a thread that it has to itself, so that ending a runaway touches no other. */
export class ThreadRunner implements Runner {
  readonly #limits: CodeLimits;
  #worker: Worker | undefined;
  #isBusy = false;

  constructor(limits: CodeLimits) {
    this.#limits = limits;
  }

  async step(step: Step): Promise<Progress> {
    const late = new AbortController();
    let watchdog: NodeJS.Timeout | undefined;
    this.#isBusy = true;
    try {
      const worker = this.#worker ?? (await this.#acquire());
      // An answer that came while this thread was held up is read before the watchdog's verdict.
      watchdog = setTimeout(() => setImmediate(() => late.abort()), step.allowedMs + GRACE_MS);
      post(worker, step);
      const progress = await reply<Progress>(worker, late.signal);
      this.#isBusy = false;
      return progress;
    } catch (error) {
      const problem = late.signal.aborted ? outOfTime(this.#limits) : `The script's thread failed: ${messageOf(error)}`;
      return { printed: "", spentMs: 0, requests: [], ending: { problem: `${problem}.` } };
    } finally {
      clearTimeout(watchdog);
    }
  }

  close(): void {
    const worker = this.#worker;
    this.#worker = undefined;
    if (!worker) return;
    if (this.#isBusy || idle.size >= MAX_IDLE_THREADS) return void worker.terminate();
    post(worker, "close");
    idle.add(worker);
  }

  async #acquire(): Promise<Worker> {
    const [warm] = idle;
    const worker = (this.#worker = warm ?? spawn());
    if (!idle.delete(worker)) await reply(worker);
    return worker;
  }
}

function spawn(): Worker {
  const worker = new Worker(new URL(`worker${extname(import.meta.url)}`, import.meta.url), {
    execArgv: [],
    env: {},
    // The engine counts only its own stack, and must reach that limit before the thread reaches this one.
    resourceLimits: { stackSizeMb: 16 },
  });
  return worker.on("error", () => {}).on("exit", () => idle.delete(worker));
}

function post(worker: Worker, message: ToWorker): void {
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
  worker.postMessage(message);
}

/** The thread's next message. Only while one is awaited does the thread keep the process alive. */
function reply<T>(worker: Worker, signal?: AbortSignal): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const onEnd = () => reject(new Error("it was stopped"));
  signal?.addEventListener("abort", onEnd);
  worker.on("message", resolve).on("error", reject).on("exit", onEnd).ref();
  return promise.finally(() => worker.off("message", resolve).off("error", reject).off("exit", onEnd).unref());
}
