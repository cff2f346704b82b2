import { createHash, randomBytes } from "node:crypto";
import { ROOT_CONTEXT, type Span, type SpanOptions, trace, TraceFlags, type Tracer } from "@opentelemetry/api";

export const SCOPE = "fairlead";

let wanted: { traceId: string; spanId: string } | undefined;
let own: Tracer | undefined;

/** For the provider that we set up ourselves, so that a run's first span can take the ids that later ones point to. */
export const idGenerator = {
  generateTraceId: () => wanted?.traceId ?? randomBytes(16).toString("hex"),
  generateSpanId: () => wanted?.spanId ?? randomBytes(8).toString("hex"),
};

/** A tracer that has `idGenerator`. It is not registered, so that other packages send no spans and no trace headers. */
export function setOwnTracer(tracer: Tracer | undefined): void {
  own = tracer;
}

export function currentTracer(): Tracer {
  return own ?? trace.getTracer(SCOPE);
}

/** Starts a span in the trace that comes from the run's id, which is the same in every process. */
export function startInTraceOf(runId: string, name: string, options: SpanOptions, isFirst: boolean): Span {
  const digest = createHash("sha256").update(runId).digest("hex");
  const ids = { traceId: digest.slice(0, 32), spanId: digest.slice(32, 48) };
  if (!own || !isFirst) {
    const parent = trace.setSpanContext(ROOT_CONTEXT, { ...ids, traceFlags: TraceFlags.SAMPLED, isRemote: true });
    return currentTracer().startSpan(name, options, parent);
  }
  wanted = ids;
  try {
    return own.startSpan(name, options, ROOT_CONTEXT);
  } finally {
    wanted = undefined;
  }
}
