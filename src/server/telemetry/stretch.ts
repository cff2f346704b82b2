import { type Attributes, ROOT_CONTEXT, type Span, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import type { JournalEvent } from "../../core/journal/events.ts";
import { type CallState, known, type RunState, type TreeState } from "../../core/journal/state.ts";
import { callHeading, type Content, type Heading, modelHeading, runHeading, usageOf } from "./attributes.ts";
import { currentTracer, startInTraceOf } from "./roots.ts";

/** Why a span failed. The message may quote anything, so it counts as content. */
interface Fault {
  type: string;
  message?: string;
}

/** The open spans of one tree, from when this process takes it up until it rests. */
export class Stretch {
  /** Whether an owner has taken the tree up since this began. */
  isClaimed = false;
  readonly #tree: string;
  readonly #root: Span;
  readonly #content: Content | undefined;
  /** By the id of a run or a call. A request to a model is under `chat` and the id of what asked. */
  readonly #open = new Map<string, Span>();
  #now: Date;

  constructor(root: RunState, first: JournalEvent, content: Content | undefined) {
    const { name, attributes } = runHeading(root, root.id);
    this.#tree = root.id;
    this.#content = content;
    this.#now = new Date(first.at);
    this.#root = startInTraceOf(root.id, name, { attributes, startTime: this.#now }, first.cursor === 1);
    this.#open.set(root.id, this.#root);
  }

  /** `state` may be ahead of the event, so only what never changes is read from it, and what a request has just fixed. */
  take(event: JournalEvent, state: TreeState): void {
    if (!this.#root.isRecording()) return;
    this.#now = new Date(event.at);
    const run = known(state.runs, event.run);
    const content = this.#content;
    // oxlint-disable-next-line typescript/switch-exhaustiveness-check -- the other events start and end nothing
    switch (event.type) {
      case "run.started":
        return void this.#runSpan(run);
      case "run.rested": {
        const { status, cause, reason: message } = event;
        if (!run.parent) this.#endAllBelow();
        const fault = status === "failed" ? { type: cause ?? status, message } : undefined;
        return this.#end(run.id, { "fairlead.run.status": status, "fairlead.run.cause": cause }, fault);
      }
      case "model.requested":
        return this.#ask(run.id, run, run.model?.id ?? "", content?.request(run));
      case "model.replied": {
        const said = { "gen_ai.response.finish_reasons": [event.finish], ...content?.reply(event) };
        return this.#end(`chat ${run.id}`, { ...usageOf(event), ...said });
      }
      case "model.settled":
        return this.#end(`chat ${run.id}`, usageOf(event));
      case "model.failed":
        return this.#end(`chat ${run.id}`, {}, { type: "model", message: event.message });
      case "call.scoring":
        return this.#ask(event.call, run, event.model, { "gen_ai.tool.call.id": event.call });
      case "call.scored":
        return this.#end(`chat ${event.call}`, usageOf(event));
      case "call.started":
        return void this.#callSpan(known(state.calls, event.call));
      case "call.failed": {
        const attributes = { "error.type": event.failure.kind };
        return void this.#open.get(event.call)?.addEvent("fairlead.attempt.failed", attributes, this.#now);
      }
      case "call.finished": {
        const { outcome } = event;
        const call = known(state.calls, event.call);
        // One that was refused never started.
        this.#callSpan(call);
        const fault =
          outcome.status === "ok"
            ? undefined
            : { type: outcome.status === "error" ? outcome.kind : outcome.status, message: outcome.message };
        return this.#end(call.id, { "fairlead.call.outcome": outcome.status, ...content?.call(call, outcome) }, fault);
      }
      case "wait.opened": {
        const attributes = { "fairlead.wait.id": event.wait, "fairlead.wait.kind": event.request.kind };
        return void this.#runSpan(run).addEvent("fairlead.wait.opened", attributes, this.#now);
      }
    }
  }

  /** Ends every span where the work stands, for a tree that this process will not see come to rest. */
  abandon(at: number): void {
    this.#now = new Date(Math.max(at, this.#now.getTime()));
    this.#endAllBelow();
    this.#end(this.#tree, { "fairlead.unfinished": true });
  }

  #endAllBelow(): void {
    for (const key of [...this.#open.keys()].toReversed()) {
      if (key !== this.#tree) this.#end(key, { "fairlead.unfinished": true });
    }
  }

  #ask(asker: string, run: RunState, model: string, more: Attributes = {}): void {
    this.#start(`chat ${asker}`, modelHeading(model, this.#tree), this.#runSpan(run), SpanKind.CLIENT).setAttributes(
      more,
    );
  }

  // After a wait, work goes on deep in the tree. What it lies under is then opened again, on demand.

  #runSpan(run: RunState): Span {
    if (!run.parent) return this.#root;
    return this.#open.get(run.id) ?? this.#start(run.id, runHeading(run, this.#tree), this.#callSpan(run.parent));
  }

  #callSpan(call: CallState): Span {
    const parent = () => (call.parent ? this.#callSpan(call.parent) : this.#runSpan(call.run));
    return this.#open.get(call.id) ?? this.#start(call.id, callHeading(call, this.#tree), parent());
  }

  #start(key: string, { name, attributes }: Heading, parent: Span, kind = SpanKind.INTERNAL): Span {
    this.#end(key, { "fairlead.unfinished": true });
    const options = { kind, attributes, startTime: this.#now };
    const span = currentTracer().startSpan(name, options, trace.setSpan(ROOT_CONTEXT, parent));
    this.#open.set(key, span);
    return span;
  }

  #end(key: string, attributes: Attributes, fault?: Fault): void {
    const span = this.#open.get(key);
    if (!span) return;
    this.#open.delete(key);
    span.setAttributes(attributes);
    if (fault) {
      span.setAttribute("error.type", fault.type);
      span.setStatus({ code: SpanStatusCode.ERROR, message: fault.message && this.#content?.text(fault.message) });
    }
    span.end(this.#now);
  }
}
