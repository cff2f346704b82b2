import { ToolError } from "../../core/errors.ts";
import { digest, type Json, type JsonObject } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { objectOf, objectsOf, textOf } from "../../models/fields.ts";

const MAX_ID_LENGTH = 500;
const MAX_SAID_LENGTH = 4000;
const STATES = [
  "submitted",
  "working",
  "input-required",
  "auth-required",
  "completed",
  "failed",
  "rejected",
  "canceled",
] as const;

export interface Status {
  state: (typeof STATES)[number] | "unknown";
  /** The text and data of its message, bounded. */
  said: string;
  /** Tells one question from the next, though their words be the same. */
  stamp: string;
}

export interface RemoteTask extends Status {
  kind: "task";
  id: string;
  contextId: string;
  /** Those of its artifacts, or else of its last word. */
  parts: JsonObject[];
  hasArtifacts: boolean;
  /** Of the messages in its history. */
  messageIds: string[];
}

export type Reply = RemoteTask | { kind: "message"; contextId: string; parts: JsonObject[] };
export type Update = Reply | ({ kind: "status" } & Status) | { kind: "artifact"; name: string };

/** Reads a response or an event in the JSON form of A2A 1.0. What makes no sense is a `contract` error. */
export function readUpdate(json: Json): Update {
  const { task, message, statusUpdate, artifactUpdate } = objectOf(json);
  if (task) return readTask(task);
  if (statusUpdate) return { kind: "status", ...readStatus(objectOf(statusUpdate).status) };
  if (artifactUpdate)
    return { kind: "artifact", name: shorten(textOf(objectOf(objectOf(artifactUpdate).artifact).name), 100) };
  if (!message) throw malformed("It holds neither a task nor a message.");
  return { kind: "message", contextId: readId(objectOf(message).contextId), parts: partsOf(message) };
}

export function readTask(json: Json): RemoteTask {
  const { id, contextId, status, artifacts, history } = objectOf(json);
  if (readId(id) === "") throw malformed("Its task has no id.");
  const messages = objectsOf(history);
  const made = objectsOf(artifacts).flatMap(joinChunks);
  const last = objectOf(status).message ?? (messages.at(-1)?.role === "ROLE_AGENT" ? messages.at(-1) : undefined);
  return {
    kind: "task",
    id: readId(id),
    contextId: readId(contextId),
    ...readStatus(status),
    parts: made.length > 0 ? made : partsOf(last),
    hasArtifacts: made.length > 0,
    messageIds: messages.map(({ messageId }) => textOf(messageId)),
  };
}

export function isAsking({ state }: Status): boolean {
  return state === "input-required" || state === "auth-required";
}

export function hasEnded({ state }: Status): boolean {
  return state === "completed" || state === "failed" || state === "rejected" || state === "canceled";
}

export function malformed(problem: string): ToolError {
  return new ToolError(`The reply is not valid A2A. ${problem}`, { kind: "contract", uncertain: true });
}

function readStatus(json: Json | undefined): Status {
  const { state: written, message, timestamp } = objectOf(json);
  const name = textOf(written).replace("TASK_STATE_", "").toLowerCase().replace("_", "-");
  const state = STATES.find((each) => each === name) ?? "unknown";
  const texts = partsOf(message).flatMap(({ text, data }) =>
    data === undefined ? textOf(text) : JSON.stringify(data),
  );
  const said = shorten(texts.join("\n").trim(), MAX_SAID_LENGTH);
  // A peer may touch the time without changing its question, so the time counts only where there is no id.
  return { state, said, stamp: digest([state, said, textOf(objectOf(message).messageId) || textOf(timestamp)]) };
}

/** The text parts that follow one another in an artifact are the chunks of one text. */
function joinChunks(artifact: JsonObject): JsonObject[] {
  const joined: JsonObject[] = [];
  for (const part of partsOf(artifact)) {
    const last = joined.at(-1);
    if (typeof part.text === "string" && typeof last?.text === "string") last.text += part.text;
    else joined.push({ ...part });
  }
  return joined;
}

function partsOf(holder: Json | undefined): JsonObject[] {
  return objectsOf(objectOf(holder).parts);
}

function readId(json: Json | undefined): string {
  const id = textOf(json);
  if (id.length > MAX_ID_LENGTH || /\p{Cc}/u.test(id)) throw malformed("An id is too long, or not printable.");
  return id;
}
