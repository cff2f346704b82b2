import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type JSONRPCRequest,
  type McpSubscription,
  ProtocolError,
  ProtocolErrorCode,
  type ServerCapabilities,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { MAX_TIMER_MS } from "../../core/clock.ts";
import { type JsonObject, toJson } from "../../core/json.ts";
import { version } from "../../version.ts";
import { type ElicitResponse, readElicitation } from "./elicitation.ts";
import { sender } from "./exchange.ts";
import type { ListedTool } from "./listing.ts";
import { ServerProcess } from "./process.ts";
import { describeProgress, type Progress } from "./relayed.ts";
import { watchReplies } from "./replies.ts";
import { ResourceUpdates } from "./resource-updates.ts";
import { Switchboard } from "./switchboard.ts";

/** For requests that we can do without. */
const COURTESY_MS = 2000;
const RAW_RESULT = z.object({ raw: z.record(z.string(), z.unknown()) });
const CAPABILITIES: ClientCapabilities = {
  elicitation: { form: {}, url: {} },
  extensions: { "io.modelcontextprotocol/tasks": {} },
};

export interface Request {
  method: string;
  params?: Record<string, unknown>;
  /** For a `tools/call`. */
  tool?: ListedTool;
  /** Declared for this request, beside our own. The older era has no way to. */
  capabilities?: JsonObject;
}

/** One life of a server process, or one HTTP session. It never sends a request twice, and leaves timeouts to its caller. */
export class Connection {
  /** The server has said that its offer changed, or can no longer tell us. */
  isStale = false;
  readonly process: ServerProcess | undefined;
  readonly switchboard = new Switchboard();

  readonly #transport: Transport;
  readonly #client = new Client(
    { name: "fairlead", version },
    { capabilities: CAPABILITIES, versionNegotiation: { mode: "auto" }, logger: {} },
  );
  readonly updates = new ResourceUpdates(this.#client, this);
  #subscription: McpSubscription | undefined;
  #closing: Promise<void> | undefined;
  #requests = 0;
  #isRetired = false;

  constructor(transport: Transport) {
    this.#transport = transport;
    this.process = transport instanceof ServerProcess ? transport : undefined;
    watchReplies(transport);
    for (const list of ["tools", "resources", "prompts"] as const) {
      this.#client.setNotificationHandler(`notifications/${list}/list_changed`, () => void (this.isStale = true));
    }
    // Behind a handler of its own, the SDK refuses any form with an optional field as the Python SDK writes one.
    this.#client.fallbackRequestHandler = (request, { mcpReq }) => this.#serve(request, mcpReq.signal);
  }

  get isGone(): boolean {
    return this.#client.transport === undefined;
  }

  /** It can take a call. */
  get isOpen(): boolean {
    return !this.isGone && this.process?.ending === undefined && !this.#isRetired;
  }

  get isLegacy(): boolean {
    return this.#client.getProtocolEra() === "legacy";
  }

  get isSse(): boolean {
    return !this.process && !(this.#transport instanceof StreamableHTTPClientTransport);
  }

  get hasSession(): boolean {
    return this.isSse || this.#transport.sessionId !== undefined;
  }

  get protocolVersion(): string {
    return this.#client.getNegotiatedProtocolVersion() ?? "unknown";
  }

  get capabilities(): ServerCapabilities {
    return this.#client.getServerCapabilities() ?? {};
  }

  get instructions(): string {
    return this.#client.getInstructions()?.trim() ?? "";
  }

  /** Asks which era the server speaks, unless it is known to be the older one. Ends early only through `close`. */
  async open(isLegacy: boolean): Promise<void> {
    await this.#client.connect(this.#transport, {
      timeout: MAX_TIMER_MS,
      ...(isLegacy && { prior: { kind: "legacy" } }),
    });
  }

  /** The result, as the server wrote it. */
  async request(
    { method, params: given, tool, capabilities }: Request,
    signal: AbortSignal,
    onProgress?: (text: string) => void,
  ): Promise<Record<string, unknown>> {
    const onprogress = onProgress && ((progress: Progress) => onProgress(describeProgress(progress)));
    const options = { signal, timeout: MAX_TIMER_MS, onprogress };
    const params =
      capabilities && !this.isLegacy
        ? { ...given, _meta: { [CLIENT_CAPABILITIES_META_KEY]: { ...CAPABILITIES, ...capabilities } } }
        : given;
    this.#requests++;
    try {
      if (!tool) return (await this.#client.request({ method, params }, RAW_RESULT, options)).raw;
      const { name, inputSchema, needsTask } = tool;
      // Given a definition, the SDK does not resend after a header mismatch; given no output schema, it judges no result.
      const toolDefinition = { name, inputSchema: { ...inputSchema, type: "object" as const } };
      const all = { ...params, name, ...(needsTask && this.isLegacy && { task: {} }) };
      return RAW_RESULT.parse(await this.#client.callTool(all, { ...options, toolDefinition })).raw;
    } finally {
      if (--this.#requests === 0 && this.#isRetired) void this.close();
    }
  }

  /** Call this before listing. In the newer era, changes are announced only on a stream that we hold open. */
  async subscribe(): Promise<void> {
    const { tools, resources, prompts } = this.capabilities;
    const changes = {
      ...(tools?.listChanged && { toolsListChanged: true }),
      ...(resources?.listChanged && { resourcesListChanged: true }),
      ...(prompts?.listChanged && { promptsListChanged: true }),
    };
    this.isStale = false;
    if (this.#subscription || this.isLegacy || Object.keys(changes).length === 0) return;
    this.#subscription = await this.#client.listen(changes, { timeout: COURTESY_MS }).catch(() => undefined);
    void this.#subscription?.closed.finally(() => {
      this.#subscription = undefined;
      this.isStale = true;
    });
  }

  /** Retires the connection if the server gives no answer of any kind within this time. */
  async checkPulse(timeoutMs: number): Promise<void> {
    const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
    await this.request({ method: this.isLegacy ? "ping" : "server/discover" }, signal).catch(() => {});
    if (signal.aborted) this.retire();
  }

  /** Takes no more calls, and closes once those in flight have their own answers. */
  retire(): void {
    this.#isRetired = true;
    if (this.#requests === 0) void this.close();
  }

  /** Never rejects. */
  close(): Promise<void> {
    this.#isRetired = true;
    this.#closing ??= this.#close().catch(() => {});
    return this.#closing;
  }

  /** Answers a request from an older server. */
  async #serve({ method, params }: JSONRPCRequest, withdrawn: AbortSignal): Promise<ElicitResponse> {
    if (method !== "elicitation/create") throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
    const asked = readElicitation(toJson(params));
    if (!asked) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "This question cannot be put to a person.");
    const source = this.#transport.hasPerRequestStream ? sender.getStore() : undefined;
    const taskId = params?.["_meta"]?.["io.modelcontextprotocol/related-task"]?.taskId;
    return this.switchboard.ask(asked, { source, taskId, withdrawn });
  }

  async #close(): Promise<void> {
    if (this.#transport instanceof StreamableHTTPClientTransport) {
      const ended = this.#transport.terminateSession().catch(() => {});
      await Promise.race([ended, sleep(COURTESY_MS, undefined, { ref: false })]);
    }
    await this.#transport.close();
  }
}
