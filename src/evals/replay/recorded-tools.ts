import { ToolError } from "../../core/errors.ts";
import type { Success } from "../../core/gate/results.ts";
import { type CallState, isFallback, known, lastApproval } from "../../core/journal/state.ts";
import type { Sighting } from "../../core/sighting.ts";
import type { CompositeContext, ToolContext } from "../../core/tool-context.ts";
import { ToolResult } from "../../core/tool-result.ts";
import type { CompositeTool, LeafTool, Reconciliation, Tool } from "../../core/tool.ts";
import { isLookUp } from "./paths.ts";
import type { Stage } from "./stage.ts";

/** The recording's clock jumps, and a call that timed out has that as its result. */
const NO_TIMEOUT_MS = 1e13;
const UNVERIFIED = "The call reported success, but that could not be verified: ";
/** By name, so that a hook which tools gain later is left out until it is known to reach nothing. */
const KEPT = new Set<string>([
  "jsonSchema",
  "outputSchema",
  "examples",
  "exposure",
  "shape",
  "screen",
  "needsApproval",
  "untrusted",
  "private",
  "outward",
  "destination",
  "duty",
  "internal",
  "concurrent",
  "sequential",
  "polling",
  "idempotent",
  "target",
  "fallback",
  "usd",
  "failure",
  "checks",
  "hasEffect",
] satisfies (keyof LeafTool)[]);

/** The tool with nothing left in it that could reach the world. What the gate and the policy go by stays as it is. */
export function recordedTool(stage: Stage, tool: Tool): Tool {
  return tool.kind === "leaf" ? recordedLeaf(stage, tool) : recordedComposite(stage, tool);
}

export function recordedTools(stage: Stage, tools: Readonly<Record<string, Tool>>): Record<string, Tool> {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, recordedTool(stage, tool)]));
}

function recordedLeaf(stage: Stage, tool: LeafTool): LeafTool {
  const execute = (_input: unknown, context: ToolContext) => play(stage, context);
  const kept = Object.entries(tool).filter(([key]) => KEPT.has(key));
  return {
    ...Object.fromEntries(kept),
    kind: tool.kind,
    effect: tool.effect,
    description: tool.description,
    inputSchema: tool.inputSchema,
    timeoutMs: NO_TIMEOUT_MS,
    retry: { attempts: 1 },
    execute,
    reconcile: (_input, { callId }) => reconciliationOf(stage.recorded(callId)),
    undo: typeof tool.undo === "function" ? (input, _output, context) => execute(input, context) : tool.undo,
    ...(tool.inspect && { inspect: (_input, { callId }) => sightingOf(stage, callId) }),
    ...(tool.verify && { verify: (_input, _output, { callId }) => findingOf(stage.recorded(callId)) }),
  };
}

/** What the call came to in the end, however many attempts that took. */
async function play(stage: Stage, context: ToolContext): Promise<unknown> {
  const { take } = stage;
  const call = stage.recorded(context.callId);
  for (const { fact } of take.eventsOf(call, "call.recorded")) await context.record(fact);
  const looked = call?.nested.flatMap(({ id, gathered }) => (isLookUp(id) ? gathered : [])) ?? [];
  if (looked.length > 0) await context.record({ type: "labels", labels: looked });

  const [returned, failed, finished] = [
    take.eventsOf(call, "call.returned").at(-1),
    take.eventsOf(call, "call.failed").at(-1),
    take.eventsOf(call, "call.finished").at(-1),
  ];
  const fellBack = call?.nested.some(isFallback) ? failed : undefined;
  const isLeft = !finished || finished.outcome.status === "cancelled";
  await stage.reach((returned ?? fellBack)?.cursor ?? (isLeft ? Infinity : finished.cursor), context.signal);
  if (returned) return resultOf(returned.outcome);
  if (fellBack) throw new ToolError(fellBack.failure.message, { kind: fellBack.failure.kind });
  const outcome = finished?.outcome;
  if (call && wasFound(call)) throw new ToolError("It did not report.", { uncertain: true });
  if (outcome?.status === "ok") return resultOf(outcome);
  const uncertain = outcome?.status === "unknown" || (call?.attempt?.effect !== "write" && failed?.failure.uncertain);
  // The gate adds its own words to a failure that it is unsure of.
  throw new ToolError((uncertain ? failed?.failure.message : undefined) ?? outcome?.message ?? "", {
    kind: outcome?.status === "error" ? outcome.kind : "logic",
    uncertain,
  });
}

/** Whether a write succeeded by being looked up or settled, and not by reporting. */
function wasFound({ settlement, outcome }: CallState): boolean {
  return settlement?.happened === true && outcome?.status === "ok";
}

function reconciliationOf(call: CallState | undefined): Reconciliation {
  return call && wasFound(call) ? { status: "happened", output: call.settlement?.output } : { status: "unknown" };
}

function resultOf({ output, text, images, files }: Success): unknown {
  return text === undefined ? output : new ToolResult(output, text, images, files);
}

function sightingOf(stage: Stage, callId: string): Sighting {
  const call = stage.recorded(callId);
  const sighting = stage.take.eventsOf(call, "call.inspected").at(-1)?.sighting;
  const { outcome, attempts } = call ?? {};
  // What a call was approved for may have gone by the time that it was looked at again.
  const isLast = !sighting || lastApproval(known(stage.state.calls, callId))?.answer !== undefined;
  if (outcome?.status === "error" && attempts === 0 && isLast)
    throw new ToolError(outcome.message.replace(/^Not run: /, ""), { kind: outcome.kind });
  return sighting ?? { on: {} };
}

function findingOf(call: CallState | undefined): true | string {
  const outcome = call?.outcome;
  if (!outcome || outcome.status === "ok" || !outcome.message.includes(UNVERIFIED)) return true;
  return outcome.message.slice(outcome.message.indexOf(UNVERIFIED) + UNVERIFIED.length);
}

/** A composite has no effect of its own, so its code runs. It is told the times that it was told before. */
function recordedComposite(stage: Stage, tool: CompositeTool): CompositeTool {
  return {
    ...tool,
    preview: undefined,
    helpers: tool.helpers && recordedTools(stage, tool.helpers),
    execute(input, context) {
      const { startedAt = 0, steps = [], completed = [] } = stage.recorded(context.callId) ?? {};
      let [now, requests] = [startedAt, 0];
      const timed =
        <Args extends unknown[], Result>(request: (...args: Args) => Promise<Result>) =>
        (...args: Args) => {
          const id = steps[requests++]?.id;
          const tick = () => void (now = completed.find((each) => each.id === id)?.at ?? now);
          const result = request(...args);
          result.then(tick, tick);
          return result;
        };

      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- it takes and gives what the overloads do
      const timedWait = timed(context.wait.bind(context)) as CompositeContext["wait"];
      return tool.execute(input, {
        ...context,
        call: timed(context.call.bind(context)),
        wait: timedWait,
        run: timed(context.run.bind(context)),
        rollback: timed(context.rollback.bind(context)),
        now: () => now,
      });
    },
  };
}
