import { MAX_TIMER_MS } from "../../core/clock.ts";
import { plural, sliceText } from "../../core/text.ts";
import type { CodeLimits, Progress, Request } from "./protocol.ts";

const MAX_OUTPUT_LENGTH = 1_000_000;
const MAX_NAME_LENGTH = 500;

/** Collects what a script sends out, and bounds it, since all of it takes the host's memory. */
export class Outbox {
  /** The limit that the script has passed. */
  overrun: string | undefined;
  readonly #limits: CodeLimits;
  #printed = "";
  #requests: Request[] = [];
  readonly #totals = { printed: 0, requests: 0, input: 0 };

  constructor(limits: CodeLimits) {
    this.#limits = limits;
  }

  /** Too much output is cut, and is no reason to stop a script between two writes. */
  print(text: string): void {
    const room = MAX_OUTPUT_LENGTH - this.#totals.printed;
    if (room < 0) return;
    this.#totals.printed += text.length + 1;
    this.#printed += `${clip(text, room - 1)}\n`;
  }

  call(id: number, tool: string, json: string): void {
    const { memoryMb } = this.#limits;
    this.#totals.input += json.length;
    if (this.#totals.input > memoryMb * 2 ** 20) this.overrun ??= `The script's calls passed ${memoryMb} MB of input`;
    this.#add({ id, tool: sliceText(tool, 0, MAX_NAME_LENGTH).toWellFormed(), json });
  }

  setTimer(id: number, ms: number): void {
    this.#add({ id, ms: Math.min(Math.max(Math.ceil(ms) || 0, 0), MAX_TIMER_MS) });
  }

  /** What has come in since the last time. */
  take(): Pick<Progress, "printed" | "requests"> {
    const taken = { printed: this.#printed, requests: this.#requests };
    [this.#printed, this.#requests] = ["", []];
    return taken;
  }

  #add(request: Request): void {
    const { maxCalls } = this.#limits;
    if (++this.#totals.requests > maxCalls)
      this.overrun ??= `The script passed its limit of ${plural(maxCalls, "call")}`;
    if (!this.overrun) this.#requests.push(request);
  }
}

export function clip(text: string, length = MAX_OUTPUT_LENGTH): string {
  if (text.length <= length) return text;
  const limit = plural(MAX_OUTPUT_LENGTH, "character");
  return `${sliceText(text, 0, Math.max(0, length))}\n[The rest is left out: output is limited to ${limit}.]`;
}
