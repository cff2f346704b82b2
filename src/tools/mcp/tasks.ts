import { ProtocolErrorCode } from "@modelcontextprotocol/client";
import { ToolError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import type { Connection } from "./connection.ts";
import type { ElicitResponse } from "./elicitation.ts";
import { hasCode, isSessionLost } from "./failures.ts";

const FIRST_POLL_MS = 100;
const POLL_GROWTH = 1.2;
/** Up to here a wait is slept through, so the process lives on, and with it a stdio server and its tasks. */
const LONGEST_SLEEP_MS = 60_000;
const LONGEST_POLL_MS = 86_400_000;

export type TaskHandle = {
  id: string;
  polls: number;
  /** The keys of the questions that have been answered. A server may go on showing one for a while. */
  answered: string[];
};

type Fields = Record<string, unknown>;

/** The task that a result stands for, in either era. */
export function taskIn(server: string, result: Fields): { task: TaskHandle; status: Fields } | undefined {
  const isLegacyTask = isRecord(result.task) && typeof result.task.taskId === "string" && !result.structuredContent;
  if (result.resultType !== "task" && !isLegacyTask) return undefined;
  const status = isRecord(result.task) ? result.task : result;
  if (typeof status.taskId === "string") return { task: { id: status.taskId, polls: 0, answered: [] }, status };
  throw new ToolError(`The MCP server \`${server}\` started a task with no id.`, { kind: "contract", uncertain: true });
}

/** Delivers an answer, if there is one, and gives the task's status. Nothing if the server does not know the task. */
export async function askAfter(
  connection: Connection,
  task: TaskHandle,
  answer: [key: string, ElicitResponse] | undefined,
  signal: AbortSignal,
): Promise<Fields | undefined> {
  const ask = (method: string, params?: Fields) =>
    connection.request({ method, params: { taskId: task.id, ...params } }, signal).catch((error: unknown) => {
      if (connection.hasSession && isSessionLost(error)) connection.retire();
      else if (!hasCode(error, ProtocolErrorCode.InvalidParams)) throw error;
      return undefined;
    });
  if (answer && (await ask("tasks/update", { inputResponses: Object.fromEntries([answer]) }))) {
    task.answered.push(answer[0]);
  }
  return ask("tasks/get");
}

/** The server's interval, lengthened as the task goes on, since each poll is in the journal. */
export function pollDelay({ polls }: TaskHandle, status: Fields, isStdio: boolean): number {
  const suggested = [status.pollIntervalMs, status.pollInterval].find((ms) => typeof ms === "number") ?? 1000;
  const ours = Math.min(LONGEST_SLEEP_MS, FIRST_POLL_MS * POLL_GROWTH ** polls);
  return Math.round(Math.min(Math.max(suggested, ours), isStdio ? LONGEST_SLEEP_MS : LONGEST_POLL_MS));
}

export function statusMessage({ statusMessage: message }: Fields): string | undefined {
  return typeof message === "string" && message !== "" ? shorten(message, 500) : undefined;
}

/** A task that ends with no result may have done part of its work. */
export function taskFailure(server: string, status: Fields): ToolError {
  const { error } = status;
  const cause = isRecord(error) && typeof error.message === "string" ? error.message : statusMessage(status);
  const ending =
    status.status === "failed" ? "failed" : status.status === "cancelled" ? "was cancelled" : "has no readable result";
  const message = `The task on the MCP server \`${server}\` ${ending}${cause ? `: ${cause}` : "."}`;
  return new ToolError(message, { kind: "contract", uncertain: true });
}
