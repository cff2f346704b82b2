import { FairleadError, messageOf } from "../../core/errors.ts";
import { retryDelay } from "../../core/retry.ts";
import type { Station } from "../triggers/listener.ts";
import { ServiceError } from "./service.ts";

export const FOR_EVER = { attempts: Infinity, initialDelayMs: 500, maxDelayMs: 60_000 };
const ASIDE = { attempts: 3 };
const CHECK_MS = 5000;
const CALL_MS = 10_000;

type Work<T = unknown> = (signal: AbortSignal) => Promise<T>;

/** One trigger's dealings with its service: what goes on in the background, and how it waits out rate limits and outages. */
export class Line {
  readonly #station: Station;
  readonly #closed = new AbortController();
  readonly #background = new Set<Promise<void>>();
  readonly #limitedUntil = new Map<string, number>();

  constructor(station: Station) {
    this.#station = station;
  }

  /** After a 429, no call of that method is made for as long as the service asked. */
  async call<T>(method: string, work: Work<T>, signal = AbortSignal.timeout(CALL_MS)): Promise<T> {
    const { clock } = this.#station.runtime.internals.host;
    const left = (this.#limitedUntil.get(method) ?? 0) - clock.now();
    if (left > 0) throw new ServiceError("outage", `${method} is still rate limited.`, left);
    try {
      return await work(AbortSignal.any([signal, this.#closed.signal]));
    } catch (error) {
      if (error instanceof ServiceError && error.retryAfterMs)
        this.#limitedUntil.set(method, clock.now() + error.retryAfterMs);
      throw error;
    }
  }

  /** Throws if the service refuses what the option holds. Says whether it could be reached. */
  async check(option: string, work: Work): Promise<boolean> {
    try {
      await work(AbortSignal.timeout(CHECK_MS));
      return true;
    } catch (error) {
      if (error instanceof ServiceError && error.kind !== "outage")
        throw new FairleadError("usage", `Check its \`${option}\`. ${error.message}`);
      this.warn("chat unreachable", error);
      return false;
    }
  }

  /** Repeats a step until the line is closed, or the step gives `"done"`. It backs off after a failure. */
  keep(step: Work<"done" | void>): void {
    this.#inBackground(async (signal) => {
      for (let failures = 0; !signal.aborted;) {
        try {
          if ((await step(signal)) === "done") return;
          failures = 0;
        } catch (error) {
          await this.#backOff(FOR_EVER, ++failures, error);
        }
      }
    });
  }

  /** For a remark that no journal holds. Nothing waits for it, and after a few attempts it is dropped. */
  aside(work: () => Promise<unknown>): void {
    this.#inBackground(async (signal) => {
      for (let failures = 1; !signal.aborted; failures++) {
        try {
          await work();
          return;
        } catch (error) {
          const isRefused = error instanceof ServiceError && error.kind !== "outage";
          if (!(await this.#backOff(isRefused ? { attempts: 0 } : ASIDE, failures, error))) return;
        }
      }
    });
  }

  /** It ends early when the line is closed. */
  async pause(ms: number): Promise<void> {
    const { signal } = this.#closed;
    if (signal.aborted) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const end = () => resolve();
    const cancel = this.#station.runtime.internals.host.clock.after(ms, end);
    signal.addEventListener("abort", end);
    await promise;
    cancel();
    signal.removeEventListener("abort", end);
  }

  warn(what: string, error: unknown): void {
    const { runtime, trigger, log } = this.#station;
    if (!this.#closed.signal.aborted)
      log("warn", what, { trigger: trigger.name, error: runtime.internals.host.secrets.redact(messageOf(error)) });
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.all(this.#background);
  }

  /** Says whether to try again. */
  async #backOff(retry: { attempts: number }, failures: number, error: unknown): Promise<boolean> {
    this.warn("chat call failed", error);
    const asked = error instanceof ServiceError ? error.retryAfterMs : undefined;
    const delay = retryDelay(retry, failures, this.#station.runtime.internals.host.clock.random(), asked);
    if (delay !== undefined) await this.pause(delay);
    return delay !== undefined;
  }

  #inBackground(work: Work<void>): void {
    const running = work(this.#closed.signal).finally(() => this.#background.delete(running));
    this.#background.add(running);
  }
}
