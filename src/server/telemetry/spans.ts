import type { TelemetrySettings } from "../../config/schema-telemetry.ts";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { isInput } from "../../core/journal/events.ts";
import { rootOf } from "../../core/journal/state.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { Content } from "./attributes.ts";
import { Stretch } from "./stretch.ts";

/** A tree that another process takes over is never seen to rest. Beyond this many, the oldest is given up. */
const MAX_OPEN_TREES = 10_000;

const tracings = new WeakMap<Runtime, { users: Set<TelemetrySettings>; stop(): void }>();

/**
 * Makes spans for the runtime's runs, model calls and tool calls, with the tracer that is registered with
 * `@opentelemetry/api`. Gives a function that stops, and ends what is open. A runtime that is traced twice gets each span once.
 */
export function traceRuns(runtime: Runtime, options: TelemetrySettings = {}): () => void {
  rejectUnknownOptions("traceRuns()", options, ["content"]);
  const { content = false } = options;
  if (typeof content !== "boolean") throw new FairleadError("usage", "`content` must be true or false.");

  const users = tracings.get(runtime)?.users ?? new Set();
  const tracing = tracings.get(runtime) ?? { users, stop: follow(runtime, users) };
  const user = { content };
  tracings.set(runtime, tracing);
  users.add(user);
  return () => {
    if (!users.delete(user) || users.size > 0) return;
    tracings.delete(runtime);
    tracing.stop();
  };
}

function follow({ internals }: Runtime, users: ReadonlySet<TelemetrySettings>): () => void {
  const { clock, secrets } = internals.host;
  const content = new Content((text) => secrets.redact(text));
  const stretches = new Map<string, Stretch>();
  const abandon = (tree: string, at: number) => {
    stretches.get(tree)?.abandon(at);
    stretches.delete(tree);
  };

  const stop = internals.observe((event, state) => {
    if (isInput(event)) return;
    const root = rootOf(state);
    const isClaim = event.type === "run.claimed";
    if (isClaim && stretches.get(root.id)?.isClaimed) abandon(root.id, 0);
    let stretch = stretches.get(root.id);
    if (!stretch) {
      if (!isClaim && event.cursor > 1) return;
      if (stretches.size >= MAX_OPEN_TREES) abandon(stretches.keys().next().value ?? "", 0);
      stretch = new Stretch(root, event, [...users].some((user) => user.content) ? content : undefined);
      stretches.set(root.id, stretch);
    }
    stretch.isClaimed ||= isClaim;
    stretch.take(event, state);
    if (event.type === "run.rested" && event.run === root.id) stretches.delete(root.id);
  });
  return () => {
    stop();
    for (const tree of stretches.keys()) abandon(tree, clock.now());
  };
}
