import { basename } from "node:path";
import {
  type Artifact,
  type Message,
  type Part,
  Role,
  type StreamResponse,
  type Task,
  TaskState,
  type TaskStatus,
} from "@a2a-js/sdk";
import { getMimeType } from "hono/utils/mime";
import type { Json } from "../../core/json.ts";
import type { Mask } from "../api/privacy.ts";
import type { Said, State, Status } from "./conversation.ts";
import type { Found } from "./conversations.ts";

export const STATES: Record<State, TaskState> = {
  submitted: TaskState.TASK_STATE_SUBMITTED,
  working: TaskState.TASK_STATE_WORKING,
  "input-required": TaskState.TASK_STATE_INPUT_REQUIRED,
  "auth-required": TaskState.TASK_STATE_AUTH_REQUIRED,
  completed: TaskState.TASK_STATE_COMPLETED,
  failed: TaskState.TASK_STATE_FAILED,
  canceled: TaskState.TASK_STATE_CANCELED,
  rejected: TaskState.TASK_STATE_REJECTED,
};

const ANSWER = "answer";

/** One task in the SDK's terms. `base` is the server's public URL. */
export class TaskView {
  readonly #found: Found;
  readonly #base: string;
  readonly #mask: Mask;

  constructor(found: Found, base: string, mask: Mask) {
    this.#found = found;
    this.#base = base;
    this.#mask = mask;
  }

  /** As it is now, or as it was at an earlier status. */
  task({ status = this.#found.task.status, historyLength = Infinity, hasArtifacts = true } = {}): Task {
    const { history } = this.#found.task;
    const { taskId: id, contextId } = this.#ids;
    return {
      id,
      contextId,
      status: this.#status(status),
      artifacts: hasArtifacts ? this.#artifacts(status) : [],
      history: history.slice(Math.max(0, history.length - historyLength)).map((said) => this.#message(said)),
      metadata: undefined,
    };
  }

  /** The answer alone, with no task round it. */
  reply(): Message {
    const { id, status } = this.#found.task;
    return {
      ...this.#message({ role: "agent", id: `${id}/${status.cursor}`, value: "" }),
      taskId: "",
      parts: this.#answer(),
    };
  }

  /** What a stream is told of a change of status. */
  updates(status: Status): StreamResponse[] {
    const value = { ...this.#ids, status: this.#status(status), metadata: undefined };
    return [
      ...this.#artifacts(status).map((each) => this.#artifactUpdate(each, { append: false, lastChunk: true })),
      { payload: { $case: "statusUpdate", value } },
    ];
  }

  /** A piece of what the model is writing. The first of each reply replaces what came before, and so does the answer. */
  chunk(text: string, append: boolean): StreamResponse {
    return this.#artifactUpdate(artifact(ANSWER, ANSWER, [partOf(text)]), { append, lastChunk: false });
  }

  get #ids(): { taskId: string; contextId: string } {
    return { taskId: this.#found.task.id, contextId: this.#found.conversation.contextId };
  }

  #artifactUpdate(each: Artifact, how: { append: boolean; lastChunk: boolean }): StreamResponse {
    return {
      payload: { $case: "artifactUpdate", value: { ...this.#ids, artifact: each, ...how, metadata: undefined } },
    };
  }

  #status({ state, note, question, cursor, at }: Status): TaskStatus {
    const message = note
      ? this.#message({ role: "agent", id: `${this.#ids.taskId}/${cursor}`, value: note })
      : undefined;
    if (question?.schema) message?.parts.push(partOf({ schema: question.schema }));
    return { state: STATES[state], message, timestamp: new Date(at).toISOString() };
  }

  #message({ role, id, value }: Said): Message {
    return {
      ...this.#ids,
      messageId: id,
      role: role === "user" ? Role.ROLE_USER : Role.ROLE_AGENT,
      parts: [partOf(role === "agent" && typeof value === "string" ? this.#mask(value) : value)],
      metadata: undefined,
      extensions: [],
      referenceTaskIds: [],
    };
  }

  #answer(): Part[] {
    const { text, output = "", images = [], files = [] } = this.#found.task.result;
    return [
      ...[text, output].filter((value) => value !== "" && value !== null).map(partOf),
      ...[...images, ...files].map((file) =>
        part(
          { $case: "raw", value: Buffer.from(file.data, "base64") },
          file.mediaType,
          "name" in file ? file.name : "",
        ),
      ),
    ];
  }

  #artifacts({ state }: Status): Artifact[] {
    if (state !== "completed") return [];
    const { conversation, task } = this.#found;
    const files = [...task.files].map((path) => {
      const url = `${this.#base}/v1/runs/${conversation.tree}/artifacts/${path.split("/").map(encodeURIComponent).join("/")}`;
      const mediaType = getMimeType(path)?.replace(/;.*/, "") ?? "application/octet-stream";
      return artifact(`file:${path}`, path, [part({ $case: "url", value: url }, mediaType, basename(path))]);
    });
    return [artifact(ANSWER, ANSWER, this.#answer()), ...files].filter(({ parts }) => parts.length > 0);
  }
}

function artifact(artifactId: string, name: string, parts: Part[]): Artifact {
  return { artifactId, name, description: "", parts, metadata: undefined, extensions: [] };
}

function part(content: Part["content"], mediaType = "", filename = ""): Part {
  return { content, mediaType, filename, metadata: undefined };
}

function partOf(value: Json): Part {
  if (typeof value === "string") return part({ $case: "text", value });
  // The wire form has no data part that holds only null.
  return value === null ? partOf("null") : part({ $case: "data", value }, "application/json");
}
