import { hash } from "node:crypto";
import { type ErrorKind, messageOf, ToolError } from "../../core/errors.ts";
import { CallError } from "../../core/gate/nested.ts";
import type { CompositeContext } from "../../core/tool-context.ts";
import type { CodeLimits, Delivery, Ending, Request, Runner, Start } from "./protocol.ts";

/** A step that once finished in time gets this many times the limit when it is replayed. */
const REPLAY_ALLOWANCE = 10;
const SILENT = "The script printed and returned nothing. Use `return` or `console.log` for what you want to see.";

/** Runs a script to its end, and gives what the model is shown. After a halt it never settles. */
export function execute(code: string, limits: CodeLimits, runner: Runner, context: CompositeContext): Promise<string> {
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const digest = hash("sha256", context.callId, "buffer");
  const seed = [0, 4, 8, 12].map((offset) => digest.readInt32LE(offset));
  const unsent: ({ start: Start } | { delivery: Delivery })[] = [{ start: { code, seed, limits } }];
  const failures = new Map<number | undefined, ErrorKind>();
  let [printed, spentMs, isWorking] = ["", 0, false];

  /** Gives the script what has come in, one result at a time. An ended script stays at work, and so takes no more. */
  async function work(): Promise<void> {
    isWorking = true;
    for (let next = unsent.shift(); next && !context.signal.aborted; next = unsent.shift()) {
      // Time is the one thing that differs on replay. It must not end a script short of calls that it has already made.
      const isReplay = context.isReplaying();
      const allowedMs = isReplay ? limits.timeoutMs * REPLAY_ALLOWANCE : limits.timeoutMs - spentMs;
      const progress = await runner.step({ ...next, now: context.now(), allowedMs });
      if (context.signal.aborted) return;
      printed += progress.printed;
      if (!isReplay) spentMs += progress.spentMs;
      if (progress.ending) return end(progress.ending);
      for (const request of progress.requests) void send(request, context).then(receive);
    }
    isWorking = false;
  }

  function receive(delivery: Delivery): void {
    if ("error" in delivery) failures.set(delivery.id, delivery.error.kind);
    unsent.push({ delivery });
    if (!isWorking) context.hold(work().catch(reject));
  }

  function end({ returned, problem, failedRequest, abandoned = [] }: Ending): void {
    runner.close();
    const names = [...new Set(abandoned)].slice(0, 20).join(", ");
    const note =
      names && `[After a race, the script ended without the results of calls to: ${names}. They may not have run.]`;
    const text = [printed.replace(/\n$/, ""), returned, note, problem].filter(Boolean).join("\n");
    if (problem === undefined) resolve(text || (returned === undefined ? SILENT : '""'));
    else reject(new ToolError(text, { kind: failures.get(failedRequest) }));
  }

  context.signal.addEventListener("abort", () => runner.close());
  context.hold(work().catch(reject));
  return promise;
}

async function send(request: Request, context: CompositeContext): Promise<Delivery> {
  const { id } = request;
  try {
    const output = await ("ms" in request
      ? context.wait({ ms: request.ms })
      : context.call(request.tool, JSON.parse(request.json)));
    return { id, json: JSON.stringify(output) };
  } catch (error) {
    const { status, kind } = error instanceof CallError ? error : ({ status: "error", kind: "input" } as const);
    return { id, error: { message: messageOf(error), status, kind } };
  }
}
