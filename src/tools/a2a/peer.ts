import {
  AgentCard,
  type AgentInterface,
  ListTasksRequest,
  Message,
  SendMessageRequest,
  StreamResponse,
  Task,
  TaskPushNotificationConfig,
} from "@a2a-js/sdk";
import { type Client, ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from "@a2a-js/sdk/client";
import { type Json, type JsonObject, toJson } from "../../core/json.ts";
import { Secrets } from "../../core/secrets.ts";
import { authFor } from "./auth.ts";
import { chooseInterface, fetchCard } from "./card.ts";
import { explain } from "./failures.ts";
import { fetcher } from "./http.ts";
import { secretsIn, type Settings } from "./options.ts";
import { withoutTokens } from "./push.ts";
import { malformed, readTask, readUpdate, type RemoteTask, type Reply, type Update } from "./reply.ts";

const HISTORY_LENGTH = 10;
const SEARCH = { pages: 4, pageSize: 25 };

export interface Outgoing {
  messageId: string;
  parts: JsonObject[];
  contextId?: string;
  taskId?: string;
}

/** One remote agent, in the version and over the binding that its card names. Every failure is a `ToolError`. */
export class Peer {
  readonly card: AgentCard;
  readonly endpoint: URL;
  readonly version: string;
  readonly #client: Client;
  readonly #timeoutMs: number;
  readonly #secrets: Secrets;

  static async connect(settings: Settings): Promise<Peer> {
    const secrets = new Secrets(secretsIn(settings));
    const card = await fetchCard(settings, secrets);
    const chosen = chooseInterface(card, settings);
    const bounds = { origin: new URL(chosen.url).origin, maxBytes: settings.maxResponseBytes, secrets };
    const options = { fetchImpl: fetcher(authFor(card, settings), bounds), legacyCompat: { enabled: true } };
    // oxlint-disable-next-line typescript/no-unsafe-class-instance-assignment -- the SDK declares its options as classes, and exports neither
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
    // The SDK is left no choice of its own.
    const narrowed = { ...AgentCard.fromJSON({}), supportedInterfaces: [chosen], capabilities: card.capabilities };
    const client = await new ClientFactory({ transports }).createFromAgentCard(narrowed);
    return new Peer(card, chosen, client, settings, secrets);
  }

  constructor(card: AgentCard, chosen: AgentInterface, client: Client, { timeoutMs }: Settings, secrets: Secrets) {
    this.card = card;
    this.endpoint = new URL(chosen.url);
    this.version = chosen.protocolVersion;
    this.#client = client;
    this.#timeoutMs = timeoutMs;
    this.#secrets = secrets;
  }

  /** Only 1.0 has a way to list tasks. */
  get canSearch(): boolean {
    return this.version === "1.0";
  }

  send(message: Outgoing, signal: AbortSignal): Promise<Reply> {
    return this.#request(signal, async (options) => {
      const sent = await this.#client.sendMessage(requestFor(message, true), options);
      const json = "messageId" in sent ? { message: Message.toJSON(sent) } : { task: Task.toJSON(sent) };
      return asReply(readUpdate(this.#cleanJson(json)));
    });
  }

  sendStreaming(message: Outgoing, signal: AbortSignal): AsyncGenerator<Update, void> {
    return this.#read(this.#client.sendMessageStream(requestFor(message, false), { signal }));
  }

  subscribe(id: string, signal: AbortSignal): AsyncGenerator<Update, void> {
    return this.#read(this.#client.resubscribeTask({ id, tenant: "" }, { signal }));
  }

  get(id: string, signal: AbortSignal): Promise<RemoteTask> {
    return this.#request(signal, async (options) => {
      const task = this.#toTask(await this.#client.getTask({ id, tenant: "", historyLength: HISTORY_LENGTH }, options));
      if (task.id !== id) throw malformed("It is about another task.");
      return task;
    });
  }

  cancel(id: string, signal: AbortSignal): Promise<RemoteTask> {
    return this.#request(signal, async (options) =>
      this.#toTask(await this.#client.cancelTask({ id, tenant: "", metadata: undefined }, options)),
    );
  }

  /** The recent task that has this message in its history. Finding none proves nothing: a peer need keep no history. */
  find({ messageId, contextId }: Omit<Outgoing, "parts">, signal: AbortSignal): Promise<string | undefined> {
    return this.#request(signal, async (options) => {
      let pageToken = "";
      for (let page = 0; this.canSearch && page < SEARCH.pages; page++) {
        const request = ListTasksRequest.fromJSON({ contextId, pageSize: SEARCH.pageSize, pageToken });
        const { tasks, nextPageToken } = await this.#client.listTasks(request, options);
        const found = tasks.find(({ history }) => history.some((message) => message.messageId === messageId));
        if (found) return this.#toTask(found).id;
        if (nextPageToken === "") break;
        pageToken = nextPageToken;
      }
      return undefined;
    });
  }

  /** Peers differ in which of the two places they send back, so the token is in both. */
  async registerPush(config: { taskId: string; url: string; token: string }, signal: AbortSignal): Promise<void> {
    const authentication = { scheme: "Bearer", credentials: config.token };
    const request = TaskPushNotificationConfig.fromJSON({ ...config, id: "fairlead", authentication });
    await this.#request(signal, (options) => this.#client.createTaskPushNotificationConfig(request, options));
  }

  async #request<T>(signal: AbortSignal, make: (options: { signal: AbortSignal }) => Promise<T>): Promise<T> {
    const timeout = new AbortController();
    const expire = () => timeout.abort(new DOMException(`No reply came in ${this.#timeoutMs} ms.`, "TimeoutError"));
    const timer = setTimeout(expire, this.#timeoutMs);
    try {
      return await make({ signal: AbortSignal.any([signal, timeout.signal]) });
    } catch (error) {
      throw explain(error, this.#clean);
    } finally {
      clearTimeout(timer);
    }
  }

  async *#read(events: AsyncIterable<StreamResponse>): AsyncGenerator<Update, void> {
    try {
      for await (const event of events) yield readUpdate(this.#cleanJson(StreamResponse.toJSON(event)));
    } catch (error) {
      throw explain(error, this.#clean);
    }
  }

  #toTask(task: Task): RemoteTask {
    return readTask(this.#cleanJson(Task.toJSON(task)));
  }

  #cleanJson(value: unknown): Json {
    return toJson(value, this.#clean);
  }

  /** The runtime knows nothing of access tokens and push tokens. */
  readonly #clean = (text: string): string => withoutTokens(this.#secrets.redact(text));
}

export function asReply(update: Update): Reply {
  if (update.kind === "task" || update.kind === "message") return update;
  throw malformed("It starts with neither a task nor a message.");
}

function requestFor(message: Outgoing, returnImmediately: boolean): SendMessageRequest {
  return SendMessageRequest.fromJSON({
    message: { ...message, role: "ROLE_USER" },
    configuration: { returnImmediately },
  });
}
