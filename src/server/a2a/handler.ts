import * as a2a from "@a2a-js/sdk";
import {
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import type { JsonObject } from "../../core/json.ts";
import type { Mask } from "../api/privacy.ts";
import type { Service } from "../api/service.ts";
import { bearerIn } from "../auth/identify.ts";
import { Refusal } from "../refusal.ts";
import { isFinal, needsCaller, type Status } from "./conversation.ts";
import type { Caller, Found } from "./conversations.ts";
import { followTask } from "./follow.ts";
import { takeIn } from "./intake.ts";
import { pageOf } from "./listing.ts";
import type { Push } from "./push.ts";
import { TaskView } from "./render.ts";
import type { Tasks } from "./tasks.ts";

/** What all requests share. */
export interface Parts {
  service: Service;
  tasks: Tasks;
  push: Push | undefined;
  mask: Mask;
  directReplies: boolean;
}

/** One request. */
export interface Exchange {
  request: Request;
  caller: Caller;
  card: JsonObject;
  /** The server's public URL. */
  base: string;
  isLegacy: boolean;
  /** Aborts when the client has left or the server stops. */
  signal: AbortSignal;
}

type Stream = AsyncGenerator<a2a.StreamResponse, void, undefined>;

const endsTurn = (status: Status) => isFinal(status) || needsCaller(status);

/** A2A's methods, for one request. The SDK's own handler keeps tasks in a store of its own; ours are in the journal. */
export class Handler implements A2ARequestHandler {
  readonly #parts: Parts;
  readonly #exchange: Exchange;

  constructor(parts: Parts, exchange: Exchange) {
    this.#parts = parts;
    this.#exchange = exchange;
  }

  async getAgentCard(): Promise<a2a.AgentCard> {
    return a2a.AgentCard.fromJSON(this.#exchange.card);
  }

  async getAuthenticatedExtendedAgentCard(): Promise<a2a.AgentCard> {
    throw new UnsupportedOperationError("There is no extended card. The public one is complete.");
  }

  async sendMessage(params: a2a.SendMessageRequest): Promise<a2a.Message | a2a.Task> {
    const { service, directReplies } = this.#parts;
    const { returnImmediately, historyLength } = params.configuration ?? {};
    const found = await this.#send(params);
    const { task } = found;
    const view = this.#view(found);
    if (returnImmediately) return view.task({ historyLength });

    // An approval may take days, and the caller had better know what it waits for.
    const isReady = () => endsTurn(task.status) || task.status.isHeld;
    if (!isReady()) for await (const _ of this.#follow(found, task.statuses.length)) if (isReady()) break;
    if (await service.hasLapsed(this.#exchange.request))
      throw new Refusal("unauthenticated", "The credential was revoked, or expired, while the task was working.");
    const isPlain = task.status.state === "completed" && !task.hasCalled && task.history.length === 1;
    const reply = directReplies && isPlain ? view.reply() : undefined;
    return reply?.parts.length ? reply : view.task({ historyLength });
  }

  async *sendMessageStream(params: a2a.SendMessageRequest): Stream {
    yield* this.#stream(await this.#send(params), endsTurn, params.configuration?.historyLength);
  }

  async *resubscribe({ id }: a2a.SubscribeToTaskRequest): Stream {
    const found = await this.#find(id);
    const { status } = found.task;
    if (isFinal(status)) throw new UnsupportedOperationError(`The task has ended as ${status.state}. Get it instead.`);
    yield* this.#stream(found, this.#exchange.isLegacy ? endsTurn : isFinal);
  }

  async getTask({ id, historyLength }: a2a.GetTaskRequest): Promise<a2a.Task> {
    checkLength(historyLength);
    return this.#view(await this.#find(id)).task({ historyLength });
  }

  async listTasks(params: a2a.ListTasksRequest): Promise<a2a.ListTasksResponse> {
    const { conversations } = this.#parts.tasks;
    const { caller } = this.#exchange;
    const { contextId, historyLength, includeArtifacts: hasArtifacts = false } = params;
    checkLength(historyLength);
    const { ids, ...page } = pageOf(await conversations.list(caller, contextId || undefined), params);
    const found = await Promise.all(ids.map((id) => conversations.find(id, caller)));
    return {
      ...page,
      tasks: found.flatMap((each) => (each ? this.#view(each).task({ historyLength, hasArtifacts }) : [])),
    };
  }

  async cancelTask({ id }: a2a.CancelTaskRequest): Promise<a2a.Task> {
    return this.#view(await this.#parts.tasks.cancel(this.#exchange.caller, id)).task();
  }

  async createTaskPushNotificationConfig(
    config: a2a.TaskPushNotificationConfig,
  ): Promise<a2a.TaskPushNotificationConfig> {
    const push = this.#push();
    const found = await this.#find(config.taskId);
    return push.set(found, await this.#accept(config), found.task.status.cursor);
  }

  async getTaskPushNotificationConfig({
    taskId,
    id,
  }: a2a.GetTaskPushNotificationConfigRequest): Promise<a2a.TaskPushNotificationConfig> {
    // In 0.3 the id may be left out.
    const config = (await this.#push().list(await this.#find(taskId))).find((each) => !id || each.id === id);
    if (!config) throw new TaskNotFoundError("The task has no such push config.");
    return config;
  }

  async listTaskPushNotificationConfigs({
    taskId,
  }: a2a.ListTaskPushNotificationConfigsRequest): Promise<a2a.ListTaskPushNotificationConfigsResponse> {
    return { configs: await this.#push().list(await this.#find(taskId)), nextPageToken: "" };
  }

  async deleteTaskPushNotificationConfig({ taskId, id }: a2a.DeleteTaskPushNotificationConfigRequest): Promise<void> {
    await this.#push().remove(await this.#find(taskId), id);
  }

  async #send({ message, configuration, metadata }: a2a.SendMessageRequest): Promise<Found> {
    const { service, tasks } = this.#parts;
    const intake = takeIn(service.runtime.internals.host, message);
    checkLength(configuration?.historyLength);
    const config = configuration?.taskPushNotificationConfig;
    const hook = config && (await this.#accept(config));
    const sent = await tasks.send(this.#exchange.caller, intake, metadata?.context);
    // After a crash just here the caller has no reply, and its repeat sets the config from the same event.
    if (hook) await this.#push().set(sent, hook, sent.cursor);
    return sent;
  }

  async *#stream(found: Found, isLast: (status: Status) => boolean, historyLength?: number): Stream {
    const view = this.#view(found);
    const { status, statuses } = found.task;
    const changes = this.#follow(found, statuses.length);
    yield { payload: { $case: "task", value: view.task({ historyLength }) } };
    if (isLast(status)) {
      yield* view.updates(status).slice(-1);
      return;
    }
    for await (const change of changes) {
      if ("text" in change) yield view.chunk(change.text, !change.isFirst);
      else {
        yield* view.updates(change.status);
        if (isLast(change.status)) return;
      }
    }
  }

  #follow(found: Found, seen: number): ReturnType<typeof followTask> {
    return followTask(this.#parts.service.runtime, found, seen, this.#exchange.signal);
  }

  #find(taskId: string): Promise<Found> {
    return this.#parts.tasks.find(this.#exchange.caller, taskId);
  }

  #view(found: Found): TaskView {
    return new TaskView(found, this.#exchange.base, this.#parts.mask);
  }

  async #accept(config: a2a.TaskPushNotificationConfig): ReturnType<Push["accept"]> {
    const { isLegacy, base, request } = this.#exchange;
    const push = this.#push();
    const { runtime, hasLapsed } = this.#parts.service;
    const key = await runtime.keys.verify(bearerIn(request) ?? "");
    // A key revoked while the body was arriving must not pass for a JWT.
    if (!key && (await hasLapsed(request)))
      throw new Refusal("unauthenticated", "The credential was revoked, or expired.");
    return push.accept(config, { isLegacy, base, ...(key && { key: key.id }) });
  }

  #push(): Push {
    if (this.#parts.push) return this.#parts.push;
    throw new PushNotificationNotSupportedError(
      "This server sends no push notifications. Its operator can list hosts in `serve.a2a.push.allowedHosts`.",
    );
  }
}

function checkLength(historyLength = 0): void {
  if (!Number.isInteger(historyLength) || historyLength < 0)
    throw new RequestMalformedError("`historyLength` must be a whole number, 0 or more.");
}
