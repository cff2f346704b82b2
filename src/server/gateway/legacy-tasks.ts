import { setTimeout as sleep } from "node:timers/promises";
import { ProtocolError, ProtocolErrorCode, RELATED_TASK_META_KEY, type Server } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Relayed } from "../../runtime/relay/relay.ts";
import { shortfallOf } from "./report.ts";
import type { Session } from "./session.ts";
import { handOver } from "./stay.ts";
import { cancelTask, findTask, follow, isOver, taskOf, taskResult } from "./tasks.ts";

export const LEGACY_TASKS_CAPABILITY = { cancel: {}, requests: { tools: { call: {} } } };

const SCHEMAS = { params: z.looseObject({ taskId: z.string() }) };
const HOLD_MS = 60_000;
const RETRY_MS = 1000;

/** A task as 2025-11-25 has it, where a result with `isError` is a failure. */
export function legacyTaskOf(session: Session, relayed: Relayed) {
  const { ttlMs: ttl, pollIntervalMs: pollInterval, ...task } = taskOf(session, relayed);
  const hasFailed = task.status === "completed" && relayed.outcome?.status !== "ok";
  const failure = hasFailed && { status: "failed", statusMessage: shortfallOf(session, relayed).text };
  return { ...task, ttl, pollInterval, ...failure };
}

export function serveLegacyTasks(server: Server, session: Session): void {
  server.setRequestHandler("tasks/get", SCHEMAS, async ({ taskId }) =>
    legacyTaskOf(session, found(await findTask(session, taskId))),
  );
  server.setRequestHandler("tasks/cancel", SCHEMAS, async ({ taskId }) => {
    if (isOver(found(await follow(session, taskId))))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "The task is over, so it cannot be cancelled.");
    return legacyTaskOf(session, found(await cancelTask(session, taskId)));
  });
  server.setRequestHandler("tasks/result", SCHEMAS, async ({ taskId }, context) => {
    const { signal } = context.mcpReq;
    // The task is not this request's, so the relay gets no signal: leaving must not cancel it.
    const stay = { holdMs: HOLD_MS, maxMs: HOLD_MS };
    let relayed = found(await findTask(session, taskId, stay));
    while (!isOver(relayed)) {
      await sleep(RETRY_MS, undefined, { signal });
      relayed = found(await findTask(session, taskId, stay));
    }
    const { _meta: meta, ...result } = await taskResult(session, server, relayed);
    handOver(session, context, relayed);
    return { ...result, _meta: { ...meta, [RELATED_TASK_META_KEY]: { taskId } } };
  });
}

function found(relayed: Relayed | undefined): Relayed {
  if (relayed) return relayed;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Task not found");
}
