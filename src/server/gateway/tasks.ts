import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { type DetailedTask, type Task, type TaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { FairleadError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Relayed } from "../../runtime/relay/relay.ts";
import type { Stay } from "../../runtime/relay/stay.ts";
import { menuOf } from "./menu.ts";
import { answerQuestions, callerOf, questionsOf } from "./passthrough/index.ts";
import { describePending, shortfallOfError } from "./report.ts";
import { toResult } from "./results.ts";
import type { Session } from "./session.ts";

const POLL_MS = 1000;
const GLANCE: Stay = { holdMs: 0, maxMs: 0 };
/** How long a cancel is given to take effect before it is acknowledged. */
const CANCEL_MS = 2000;

/** A run that an outage or a restart stopped is not over: the next look at it carries it on. */
export function isOver({ run, outcome }: Relayed): boolean {
  if (outcome || run.status === "failed" || run.status === "done") return true;
  return run.status === "stopped" && run.cause !== "interrupted" && run.cause !== "unavailable";
}

/** A task is a view of its run, and has the run's id. It lasts until the run is pruned. */
export function taskOf(session: Session, relayed: Relayed): Task {
  const { run, outcome } = relayed;
  const isCancelled = run.cause === "cancelled" && (outcome?.status ?? "cancelled") === "cancelled";
  return {
    taskId: run.id,
    ...(isOver(relayed)
      ? { status: isCancelled && run.unsettled.length === 0 ? "cancelled" : "completed" }
      : { status: "working", statusMessage: run.reason ?? describePending(session, run) }),
    createdAt: run.createdAt,
    lastUpdatedAt: new Date().toISOString(),
    ttlMs: null,
    pollIntervalMs: POLL_MS,
  };
}

/** Looks at a task, and carries it on if it was cut short. Another principal's is one that does not exist. */
export async function findTask(session: Session, id: string, stay = GLANCE): Promise<Relayed | undefined> {
  const relayed = await follow(session, id, stay);
  if (relayed?.run.status !== "stopped" || isOver(relayed)) return relayed;
  const { catalog, outages } = await menuOf(session);
  const isBack = outages.length === 0 || catalog.entries.get(relayed.tool)?.tool.kind === "leaf";
  if (relayed.run.cause === "unavailable" && !isBack) return relayed;
  await session.runtime.resume(id, { waitMs: 0 });
  return follow(session, id, stay);
}

export async function follow({ relay, principal }: Session, id: string, stay = GLANCE): Promise<Relayed | undefined> {
  try {
    return await relay.follow(id, principal, stay);
  } catch (error) {
    if (error instanceof FairleadError && error.code === "not_found") return undefined;
    throw error;
  }
}

export async function cancelTask(session: Session, id: string): Promise<Relayed | undefined> {
  const found = await follow(session, id);
  if (!found || isOver(found)) return found;
  await session.runtime.cancel(found.run.id, { by: session.principal.id, waitMs: CANCEL_MS });
  return follow(session, id);
}

export async function taskResult(session: Session, server: Server, relayed: Relayed): Promise<CallToolResult> {
  const { catalog } = await menuOf(session);
  const outputSchema = catalog.entries.get(relayed.tool)?.summary.outputSchema;
  return server.projectCallToolResult(toResult(session, relayed, outputSchema), outputSchema);
}

/** The Tasks extension of 2026-07-28, over the journal. */
export function tasksExtension(session: Session, serverOf: () => Server): TasksExtension {
  let caller: JsonObject = {};
  const store: TaskStore = {
    create: () => Promise.reject(new Error("A task is made by starting its run.")),
    get: (id) => detailedTask(session, serverOf(), id, caller),
    async update(id, responses) {
      const relayed = await follow(session, id);
      if (!relayed) return false;
      await answerQuestions(session.runtime, relayed.run, session.principal, responses).catch((error: unknown) => {
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, shortfallOfError(session, error).text);
      });
      return true;
    },
    cancel: async (id) => (await cancelTask(session, id)) !== undefined,
  };
  // The store is shown nothing of a request. This is called with it, just before the store.
  const principal = (context: ServerContext) => {
    caller = callerOf(serverOf(), context);
    return session.principal.id;
  };
  return new TasksExtension(store, { principal });
}

async function detailedTask(
  session: Session,
  server: Server,
  id: string,
  caller: JsonObject,
): Promise<DetailedTask | undefined> {
  const relayed = await findTask(session, id);
  if (!relayed) return undefined;
  const task = taskOf(session, relayed);
  if (task.status === "cancelled") return { ...task, status: "cancelled" };
  if (task.status === "completed") {
    const result = await taskResult(session, server, relayed);
    if (!session.mayHaveLeft?.()) relayed.delivered();
    return { ...task, status: "completed", result };
  }
  const inputRequests = questionsOf(relayed.run, caller);
  return Object.keys(inputRequests).length > 0
    ? { ...task, status: "input_required", inputRequests }
    : { ...task, status: "working" };
}
