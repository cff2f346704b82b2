import { ToolError } from "../../core/errors.ts";
import type { TokenUsage } from "../../core/model.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Disk } from "./disk.ts";
import type { Random } from "./random.ts";
import type { Mortal, Timeline } from "./timeline.ts";

/** One request that reached the outside service. */
export interface Request {
  tool: string;
  item: string;
  key: string;
  /** How many starts of this call were on disk when it arrived. */
  startsOnDisk: number;
  /** What it was aimed at. */
  screen?: unknown;
  /** When it took effect, as a place in the order of all effects. */
  landed?: number;
}

export const TOOL_TIMEOUT_MS = 2000;

/** The services that a simulated run acts on, and their own ledgers. The checkers trust these, never the runtime. */
export class World {
  readonly requests: Request[] = [];
  readonly billed = { usd: 0, tokens: 0 };
  /** What the provider found wrong with the requests that it was sent. */
  readonly complaints: string[] = [];
  /** The chance that a request goes wrong. */
  faultRate = 0;
  readonly timeline: Timeline;
  readonly random: Random;
  readonly #disk: Disk;
  #effects = 0;

  constructor(timeline: Timeline, random: Random, disk: Disk) {
    this.timeline = timeline;
    this.random = random;
    this.#disk = disk;
  }

  /** Changes with every third effect, as a page does while someone makes up their mind. */
  get screen(): number {
    return Math.floor(this.#effects / 3);
  }

  bill(usage: TokenUsage): void {
    this.billed.usd += price(usage);
    this.billed.tokens += usage.inputTokens + usage.outputTokens;
  }

  hasLanded(key: string): boolean {
    return this.requests.some((request) => request.key === key && request.landed !== undefined);
  }

  /**
   * Sends a request. It lands within the tool's timeout or never, whether or not its process lives to hear of it.
   * A service that `deduplicates` lands a key once.
   */
  async send(
    process: Mortal,
    tool: string,
    item: string,
    { idempotencyKey: key }: ToolContext,
    deduplicates = false,
    screen?: unknown,
  ): Promise<string> {
    const { random, timeline } = this;
    if (!process.isAlive) return never();
    const request: Request = {
      tool,
      item,
      key,
      screen,
      startsOnDisk: this.#disk.count('"call.started"', `"call":"${key}"`),
    };
    this.requests.push(request);

    const fault = random.chance(this.faultRate)
      ? random.pick(["refused", "busy", "throttled", "lost", "reply lost", "late", "silent"])
      : undefined;
    const latency = random.between(1, 40);
    if (fault === undefined || fault === "reply lost" || fault === "late" || fault === "silent") {
      timeline.after(fault === "late" ? TOOL_TIMEOUT_MS - 500 : latency, () => {
        if (!(deduplicates && this.hasLanded(key))) request.landed = ++this.#effects;
      });
    }
    if (fault === "silent") return never();
    await timeline.sleep(latency + 1, process);
    if (fault === undefined) return `${tool} ${item} done`;
    if (fault === "refused") throw new ToolError("Refused.");
    if (fault === "busy" || fault === "throttled") {
      throw new ToolError("Busy.", { kind: "transient", retryAfterMs: fault === "throttled" ? 300_000 : undefined });
    }
    throw Object.assign(new Error("The connection was reset."), { code: "ECONNRESET" });
  }
}

export function never(): Promise<never> {
  return new Promise(() => {});
}

/** In dollars, for every simulated model. */
export function price({ inputTokens, outputTokens }: TokenUsage): number {
  return (inputTokens + 5 * outputTokens) / 1e6;
}
