import { tick } from "../clock.ts";
import { messageOf, ToolError } from "../errors.ts";
import type { Outcome } from "../journal/events.ts";
import type { Ending } from "../journal/finish.ts";
import type { CallState } from "../journal/state.ts";
import { digest } from "../json.ts";
import { reserve } from "../run/budget.ts";
import type { Halt, Scope } from "../run/scope.ts";
import { shorten } from "../text.ts";
import type { CompositeContext } from "../tool-context.ts";
import type { CompositeTool } from "../tool.ts";
import { callContext } from "./context.ts";
import type { Invoked } from "./invoke.ts";
import { Lane } from "./lane.ts";
import { CallError, callRequest, type NestedRequest, runRequest, waitRequest } from "./nested.ts";
import { seal } from "./quarantine.ts";
import { toSuccess } from "./results.ts";
import { rollbackRequest } from "./rollback.ts";
import type { Validated } from "./validation.ts";

const MAX_NESTING = 16;
/** How long replayed code may take to make a request whose result is next in the journal. */
const PATIENCE_MS = 1000;
const ABANDONED: Halt = {
  status: "stopped",
  cause: "cancelled",
  reason: "Its result is no longer wanted.",
  aborts: "reads",
};

/** Runs a composite from the top. What the journal already holds is replayed to it, and the rest happens live. */
export async function runComposite(scope: Scope, validated: Validated, tool: CompositeTool): Promise<Ending> {
  const { call, entry, json } = validated;
  if (depthOf(call) >= MAX_NESTING) {
    return { status: "error", kind: "logic", message: `Not run: calls are nested more than ${MAX_NESTING} deep.` };
  }
  if (call.attempts === 0) {
    const spend = { calls: 1 };
    await reserve(scope, () => ({
      spend,
      event: { type: "call.started", call: call.id, tool: entry.name, input: json, labels: entry.labels, spent: spend },
    }));
  }
  const result = await scope.within((inner) =>
    new Replay(inner, call, new Lane({ isLoose: tool.parallel })).run((context) =>
      tool.execute(validated.input(), context),
    ),
  );
  const outcome = outcomeOf(scope, result);
  return tool.quarantine ? scope.unlessHalted(seal(call, tool.quarantine, outcome)) : outcome;
}

function outcomeOf(scope: Scope, result: Invoked<unknown>): Outcome {
  if ("value" in result) return toSuccess(result.value, scope.host.secrets);
  const { error } = result;
  const kind = error instanceof ToolError || error instanceof CallError ? error.kind : "logic";
  return { status: "error", kind, message: scope.host.secrets.redact(messageOf(error)) };
}

function depthOf(call: CallState): number {
  const parent = call.parent ?? call.run.parent;
  return parent ? depthOf(parent) + 1 : 0;
}

/**
 * Hands a composite its results one at a time, in the order that the journal has them, and lets its code run in between.
 * Live and replayed results take the same path, so a `Promise.race` has the same winner every time.
 */
class Replay {
  readonly #scope: Scope;
  readonly #call: CallState;
  readonly #lane: Lane;
  readonly #strands: Promise<void>[] = [];
  /** What hands over each awaited result, by the request's ordinal. */
  readonly #awaited = new Map<number, (id: string) => void>();
  readonly #ordinals = new Map<string, number>();
  readonly #holds = new Set<Promise<unknown>>();
  readonly #over = new AbortController();
  #requests = 0;
  #delivered = 0;
  #onProgress: (() => void) | undefined;

  constructor(scope: Scope, call: CallState, lane: Lane) {
    this.#lane = lane;
    this.#scope = scope;
    this.#call = call;
  }

  async run(code: (context: CompositeContext) => unknown): Promise<Invoked<unknown>> {
    const scope = this.#scope;
    let ending: Invoked<unknown> | undefined;
    const execute = async () => ({ value: await code(this.#context()) });
    void execute()
      .catch((error: unknown) => ({ error }))
      .then((result) => {
        ending = result;
        this.#onProgress?.();
      });
    try {
      for (;;) {
        await tick(scope.clock);
        scope.check();
        if (ending) break;
        if (this.#holds.size > 0) await scope.unlessHalted(Promise.allSettled(this.#holds));
        else if (!this.#deliverNext()) await this.#progress();
      }
      if (this.#requests < this.#call.steps.length) scope.raise(scope.root, this.#mismatch(this.#requests + 1));
      return ending;
    } finally {
      // A write that has started is left to finish; `finish` cancels the rest.
      scope.stop(ABANDONED);
      this.#over.abort();
      await scope.blockedOn(Promise.all(this.#strands));
    }
  }

  /** Until the code or the journal moves. Code that awaits none of its requests is busy, not blocked. */
  #progress(): Promise<void> {
    const [scope, { completed }] = [this.#scope, this.#call];
    const seen = completed.length;
    // What it awaits comes after a result that it has not asked for, so a rest would never end.
    const isStuck = this.#awaited.size > 0 && this.#delivered < seen;
    const next = scope.next((done) => {
      this.#onProgress = done;
      const unwatch = scope.pass.journal.watch(() => completed.length > seen && done());
      const giveUp = () => scope.root.stop(this.#mismatch(this.#requests + 1));
      const stopTimer = isStuck ? scope.clock.after(PATIENCE_MS, giveUp) : undefined;
      return () => [unwatch, stopTimer].forEach((stop) => stop?.());
    });
    return this.#awaited.size > 0 && !isStuck ? scope.blockedOn(next) : next;
  }

  #deliverNext(): boolean {
    const { steps, completed } = this.#call;
    for (const { id } of steps.slice(this.#ordinals.size)) this.#ordinals.set(id, this.#ordinals.size + 1);
    const id = completed[this.#delivered]?.id ?? "";
    const ordinal = this.#ordinals.get(id) ?? 0;
    const deliver = this.#awaited.get(ordinal);
    if (!deliver) return false;
    this.#awaited.delete(ordinal);
    this.#delivered++;
    deliver(id);
    return true;
  }

  #context(): CompositeContext {
    const [scope, call] = [this.#scope, this.#call];
    return {
      ...callContext(scope, call),
      tool: call.tool,
      depth: scope.lineage.length - 1,
      narrowing: scope.agent.narrowing,
      call: (tool, input, options) =>
        this.#request(() => callRequest(scope, call, this.#lane, { tool, input, ...options })),
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the answer has passed the schema that types it
      wait: (wait: object) => this.#request(() => waitRequest(scope, call, wait)) as Promise<never>,
      run: (agent, message, options) => this.#request(() => runRequest(scope, call, agent, message, options)),
      rollback: () => this.#request(() => rollbackRequest(scope, call)),
      now: () => call.completed[this.#delivered - 1]?.at ?? call.startedAt ?? 0,
      isReplaying: () => this.#requests < call.steps.length,
      hold: (work) => this.#hold(work),
      signal: this.#over.signal,
    };
  }

  #hold(work: Promise<unknown>): void {
    const release = () => this.#holds.delete(work);
    this.#holds.add(work);
    work.then(release, release);
    this.#onProgress?.();
  }

  /** After a halt the promise never settles: the code must not run on, or it could mistake the halt for a failure. */
  #request<T>(describe: () => NestedRequest<T>): Promise<T> {
    const scope = this.#scope;
    const promise = new Promise<T>((resolve) => {
      if (scope.halt) return;
      const request = describe();
      const ordinal = ++this.#requests;
      const signature = digest(request.identity).slice(0, 32);
      const recorded = this.#call.steps[ordinal - 1];
      if (recorded && recorded.signature !== signature) return scope.root.stop(this.#mismatch(ordinal));
      const id = recorded?.id ?? request.record(ordinal, signature);
      this.#awaited.set(ordinal, () => {
        // A schema may take its time over an answer.
        const result = (async () => request.result(id))();
        this.#hold(result);
        resolve(result);
      });
      this.#strands.push(scope.spawn(() => request.carryOut(id)));
      this.#onProgress?.();
    });
    promise.catch(() => {});
    return promise;
  }

  #mismatch(ordinal: number): Halt {
    const { calls, runs, waits } = this.#scope.state;
    const id = this.#call.steps[ordinal - 1]?.id ?? "";
    const [call, run, wait] = [calls.get(id), runs.get(id), waits.get(id)];
    const was = call
      ? `a call to \`${call.tool}\` with ${shorten(JSON.stringify(call.input), 200)}`
      : run
        ? `a task for \`${run.agent}\``
        : wait?.request.kind === "timer" && wait.request.signal !== undefined
          ? `a wait for the signal \`${wait.request.signal}\``
          : `a ${wait?.request.kind ?? "rollback"}`;
    const fault =
      ordinal > this.#requests
        ? `it does not make its request number ${ordinal}, which was`
        : `its request number ${ordinal} is not the one recorded,`;
    const reason =
      `\`${this.#call.tool}\` no longer matches its journal: ${fault} ${was}. ` +
      "Resume with the code that started it, or cancel the run.";
    return { status: "stopped", cause: "mismatch", reason, aborts: "reads" };
  }
}
